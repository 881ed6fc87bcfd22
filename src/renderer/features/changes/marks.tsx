import { clsx } from 'clsx';
import { Check, Clock, GitCompareArrows, GitPullRequest, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { checksResult, type PullRequest } from '../../../shared/changes.ts';
import type { Session } from '../../../shared/session.ts';

export const CHECK_LOOKS = {
  passed: { icon: Check, colour: 'text-working' },
  failed: { icon: X, colour: 'text-failed' },
  pending: { icon: Clock, colour: 'text-blocked-ink' },
};

export const baseName = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

export function PullRequestMark({ pullRequest }: { pullRequest: PullRequest }): ReactNode {
  const { number, state } = pullRequest;
  const result = state === 'open' ? checksResult(pullRequest) : undefined;
  const { icon: Icon, colour } = result ? CHECK_LOOKS[result] : { icon: GitPullRequest, colour: '' };
  const label = `Pull request #${number}: ${result ? `checks ${result}` : state}`;
  return (
    <span
      role="img"
      aria-label={label}
      title={label}
      className="flex shrink-0 items-center gap-0.5 text-xs text-faint"
    >
      <Icon className={clsx('size-3!', colour)} />#{number}
    </span>
  );
}

/** On a session's row: the files in which it would conflict, and its pull request. */
export function ReviewMarks({ session: { conflicts, pullRequest } }: { session: Session }): ReactNode {
  const [first = '', ...others] = new Set(conflicts?.flatMap(({ files }) => files));
  const label = conflicts
    ?.map((conflict) => `Conflicts with ${conflict.with} in ${conflict.files.slice(0, 20).join(', ')}`)
    .join('\n');
  return (
    <>
      {conflicts && (
        <span
          role="img"
          aria-label={label}
          title={label}
          className="flex max-w-[55%] shrink-0 items-center gap-1 rounded-sm bg-blocked/15 px-1 text-xs text-blocked-ink"
        >
          <GitCompareArrows className="size-3!" />
          <span className="truncate">{baseName(first)}</span>
          {others.length > 0 && `+${others.length}`}
        </span>
      )}
      {pullRequest && <PullRequestMark pullRequest={pullRequest} />}
    </>
  );
}
