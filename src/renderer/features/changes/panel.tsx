import { clsx } from 'clsx';
import { Columns2, X } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import type { ChangeScope } from '../../../shared/changes.ts';
import type { Session } from '../../../shared/session.ts';
import { isMac } from '../../bridge.ts';
import { Button, IconButton } from '../../ui/button.tsx';
import { Notice } from '../../ui/notice.tsx';
import { useHidden } from '../../ui/use-hidden.ts';
import { changeLayout, useLayout } from '../layout/store.ts';
import { noteKeyboardIn, useKeyboardTurn } from '../overlays/keyboard.ts';
import { shortPath, useSession } from '../workspace/store.ts';
import { FileList } from './file-list.tsx';
import { FileView } from './file-view.tsx';
import { followChanges, refresh } from './follow-changes.ts';
import { Footer } from './footer.tsx';
import { onPanelKey, toggleSplit } from './keys.ts';
import { closePanel, panelOf, withPanel } from './panel-layout.ts';
import { useReview } from './store.ts';
import { Summary } from './summary.tsx';

function Header(): ReactNode {
  const { scope, split } = useLayout(panelOf);
  const base = useReview(({ changes }) => changes?.base);
  const hasFiles = useReview(({ changes }) => !!changes?.files.length);
  const choice = (value: ChangeScope, label: string): ReactNode => (
    <button
      type="button"
      title="Base or uncommitted (b)"
      aria-pressed={scope === value}
      className="h-6 truncate rounded-sm px-2 text-sm text-faint last:shrink-0 hover:text-ink aria-pressed:bg-selected aria-pressed:text-ink"
      onClick={() => changeLayout(withPanel({ scope: value }))}
    >
      {label}
    </button>
  );
  return (
    <header
      className={clsx(
        'flex h-10 shrink-0 items-center gap-1 border-b pr-1.5 pl-3 group-focus-within/panel:shadow-[inset_0_2px_var(--color-accent)]',
        isMac && 'title-bar',
      )}
    >
      <h2 className="mr-auto pr-2 font-medium">Changes</h2>
      {base && (
        <div className="flex min-w-0">
          {choice('base', `Against ${base}`)}
          {choice('uncommitted', 'Uncommitted')}
        </div>
      )}
      {hasFiles && (
        <IconButton
          icon={Columns2}
          label="Split diff"
          title="Split diff (u)"
          aria-pressed={split}
          className="ml-1 aria-pressed:bg-selected aria-pressed:text-ink"
          onClick={toggleSplit}
        />
      )}
      <IconButton icon={X} label="Close changes" onClick={closePanel} />
    </header>
  );
}

function Body({ session }: { session: Session }): ReactNode {
  const changes = useReview((review) => review.changes);
  const error = useReview((review) => review.error);
  const { scope } = useLayout(panelOf);
  const isInView = !useHidden();
  const isOutsideGit = changes === null;
  useEffect(
    () => (isInView ? followChanges(session.id, scope) : undefined),
    [session.id, session.path, scope, isInView, isOutsideGit],
  );

  const retry = <Button onClick={() => void refresh()}>Look again</Button>;
  if (error)
    return (
      <Notice title="Cannot read the changes" text={error}>
        {retry}
      </Notice>
    );
  if (changes === undefined) return <p className="m-auto text-faint">Reading the changes…</p>;
  if (changes === null)
    return (
      <Notice
        title="Not a git repository"
        text={`Run "git init" in ${shortPath(session.path)} to review its changes here.`}
      >
        {retry}
      </Notice>
    );
  const since = scope === 'base' && changes.base ? `it left ${changes.base}` : 'the last commit';
  return (
    <>
      <Summary session={session} changes={changes} />
      <div className="flex min-h-0 flex-1 flex-col @4xl:flex-row @4xl:justify-center">
        {changes.files.length > 0 ? (
          <>
            <FileList changes={changes} conflicts={session.conflicts ?? []} />
            <FileView />
          </>
        ) : (
          <Notice
            title="No changes"
            text={`Nothing has changed since ${since}. Edits appear here as they are made.`}
          />
        )}
      </div>
      <Footer session={session} changes={changes} />
    </>
  );
}

/** The changes of the session in the focused pane. */
export function ChangesPanel(): ReactNode {
  const session = useSession(useReview((review) => review.sessionId));
  const root = useRef<HTMLDivElement>(null);
  const turn = useKeyboardTurn('changes');
  // The keyboard comes back here whenever what had it may have gone.
  const view = useReview(({ draft, isCommitting, changes, path, status }) =>
    changes && (draft || isCommitting)
      ? 'writing'
      : `${path} ${status?.text} ${changes?.comments.length} ${changes?.uncommitted}`,
  );
  useEffect(() => {
    if (turn && view !== 'writing' && !root.current?.contains(document.activeElement)) root.current?.focus();
  }, [turn, view]);

  return (
    <div
      ref={root}
      tabIndex={-1}
      className="group/panel flex h-full flex-col outline-none"
      onFocus={() => noteKeyboardIn('changes')}
      onKeyDown={onPanelKey}
      // A button may be gone once it has done its work, and would take the keyboard with it.
      onMouseDown={(event) => {
        if (!(event.target instanceof Element) || !event.target.closest('button')) return;
        event.preventDefault();
        root.current?.focus();
      }}
    >
      <Header />
      {session ? (
        <Body key={session.id} session={session} />
      ) : (
        <Notice title="No session here" text="Open a session to review what it has changed." />
      )}
    </div>
  );
}
