import { X } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { useShallow } from 'zustand/shallow';
import type { ChangeSet } from '../../../shared/changes.ts';
import { count } from '../../../shared/numbers.ts';
import type { Session } from '../../../shared/session.ts';
import { Button, IconButton } from '../../ui/button.tsx';
import { keyText } from '../commands/key-text.ts';
import { runCommand } from '../commands/run.ts';
import * as actions from './actions.ts';
import { linesLabel } from './comment-card.tsx';
import { Composer } from './composer.tsx';
import { baseName } from './marks.tsx';
import { useReview } from './store.ts';

const STATUS_MILLISECONDS = 6000;

function StatusLine(): ReactNode {
  const status = useReview((review) => review.status);
  const discarded = useReview(({ discards }) => discards.at(-1)?.path);
  useEffect(() => {
    if (!status || status.isBusy) return undefined;
    const timer = setTimeout(() => useReview.setState({ status: undefined }), STATUS_MILLISECONDS);
    return () => clearTimeout(timer);
  }, [status]);
  if (!status && !discarded) return null;
  return (
    <div
      role="status"
      className="flex h-8 shrink-0 items-center gap-2 border-t pr-1.5 pl-3 text-sm text-muted"
    >
      <span className="flex-1 truncate">
        {status?.text ?? `Discarded the changes to ${baseName(discarded ?? '')}.`}
      </span>
      {!status && (
        <>
          <button
            type="button"
            title={keyText('Mod+Z')}
            className="font-medium text-accent"
            onClick={actions.undoDiscard}
          >
            Undo
          </button>
          <IconButton icon={X} label="Dismiss" onClick={() => useReview.setState({ discards: [] })} />
        </>
      )}
    </div>
  );
}

function Controls({ session, changes }: { session: Session; changes: ChangeSet }): ReactNode {
  const { draft, isCommitting, commitMessage, hasGh } = useReview(
    useShallow(({ draft, isCommitting, commitMessage, hasGh }) => ({
      draft,
      isCommitting,
      commitMessage,
      hasGh,
    })),
  );
  const { branch, base, unpushed, uncommitted, staged, comments } = changes;
  if (draft)
    return (
      <Composer
        label={`Comment on ${baseName(draft.path)}, ${linesLabel(draft)}`}
        action="Save comment"
        text={draft.text}
        subject={draft.target}
        onChange={(text) => useReview.setState({ draft: { ...draft, text } })}
        onSubmit={actions.saveDraft}
        onCancel={() => useReview.setState({ draft: undefined })}
      />
    );
  if (isCommitting)
    return (
      <Composer
        label="Commit message"
        action={`Commit ${staged ? count(staged, 'staged file') : count(uncommitted, 'file')}`}
        text={commitMessage}
        onChange={(text) => useReview.setState({ commitMessage: text })}
        onSubmit={actions.commit}
        onCancel={() => useReview.setState({ isCommitting: false })}
      />
    );

  const unsent = comments.filter(({ isSent }) => !isSent).length;
  return (
    <div className="flex min-h-8 shrink-0 flex-wrap items-center gap-1 border-t px-1.5 py-[3px] *:h-6 *:px-2">
      <Button title={keyText('Shift+C')} disabled={uncommitted === 0} onClick={actions.startCommit}>
        Commit…
      </Button>
      <Button disabled={!branch || unpushed === 0} onClick={actions.push}>
        Push {!!unpushed && <span className="text-faint">{unpushed}</span>}
      </Button>
      {hasGh && base && !session.pullRequest && (
        <Button onClick={() => actions.showPullRequest(undefined)}>Create pull request</Button>
      )}
      {session.worktree && (
        <Button onClick={() => runCommand('worktree.finish', { sessionId: session.id })}>Finish…</Button>
      )}
      {unsent > 0 && (
        <Button
          variant="primary"
          className="ml-auto"
          title={keyText('Mod+Enter')}
          onClick={actions.sendComments}
        >
          Send {count(unsent, 'comment')}
        </Button>
      )}
    </div>
  );
}

export function Footer(props: { session: Session; changes: ChangeSet }): ReactNode {
  return (
    <>
      <StatusLine />
      <Controls {...props} />
    </>
  );
}
