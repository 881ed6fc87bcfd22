import { GitBranch, GitCompareArrows } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ChangeSet, Conflict, PullRequest } from '../../../shared/changes.ts';
import { count } from '../../../shared/numbers.ts';
import type { Session } from '../../../shared/session.ts';
import { Button } from '../../ui/button.tsx';
import { askToRebase, showPullRequest } from './actions.ts';
import { Counts } from './file-list.tsx';
import { CHECK_LOOKS, PullRequestMark } from './marks.tsx';

function ConflictWarning({ conflict }: { conflict: Conflict }): ReactNode {
  const files = conflict.files.slice(0, 50).join(', ');
  return (
    <div role="alert" className="flex items-center gap-2 border-b bg-blocked/10 py-1.5 pr-2 pl-3 text-sm">
      <GitCompareArrows className="text-blocked-ink" />
      <p className="min-w-0 flex-1">
        <span className="block truncate font-medium text-blocked-ink">Conflicts with {conflict.with}</span>
        <span title={files} className="block truncate text-muted">
          {files}
        </span>
      </p>
      <Button onClick={() => askToRebase(conflict)}>Ask to rebase</Button>
    </div>
  );
}

function Checks({ pullRequest }: { pullRequest: PullRequest }): ReactNode {
  const { state, checks } = pullRequest;
  const open = checks
    .filter(({ result }) => result !== 'passed')
    .sort((a, b) => a.result.localeCompare(b.result));
  return (
    <button
      type="button"
      title="Open the pull request"
      className="flex h-8 shrink-0 items-center gap-3 overflow-hidden border-b px-3 text-sm whitespace-nowrap text-muted hover:bg-hover focus-visible:-outline-offset-2"
      onClick={() => showPullRequest(pullRequest)}
    >
      <PullRequestMark pullRequest={pullRequest} />
      {state === 'open'
        ? `${checks.length - open.length} of ${count(checks.length, 'check')} passed`
        : `Pull request ${state}`}
      {open.map(({ name, result }, index) => {
        const { icon: Icon, colour } = CHECK_LOOKS[result];
        return (
          <span key={index} className="flex items-center gap-1">
            <Icon aria-label={result} className={colour} /> {name}
          </span>
        );
      })}
    </button>
  );
}

/** The branch and the size of its change, its pull request, and what it would conflict with. */
export function Summary({
  session,
  changes: { branch, files },
}: {
  session: Session;
  changes: ChangeSet;
}): ReactNode {
  const total = (key: 'added' | 'removed'): number => files.reduce((sum, file) => sum + file[key], 0);
  const viewed = files.filter(({ isViewed }) => isViewed).length;
  return (
    <>
      <div className="flex h-8 shrink-0 items-center gap-2 border-b px-3 text-sm">
        <GitBranch className="text-faint" />
        <span className="flex-1 truncate font-medium">{branch ?? 'Detached HEAD'}</span>
        {files.length > 0 && (
          <span className="shrink-0 text-xs text-faint tabular-nums">
            {viewed > 0 ? `${viewed} of ${count(files.length, 'file')} viewed` : count(files.length, 'file')}
          </span>
        )}
        <Counts added={total('added')} removed={total('removed')} />
      </div>
      {session.pullRequest && <Checks pullRequest={session.pullRequest} />}
      <div className="max-h-28 shrink-0 overflow-y-auto">
        {session.conflicts?.map((conflict, index) => (
          <ConflictWarning key={index} conflict={conflict} />
        ))}
      </div>
    </>
  );
}
