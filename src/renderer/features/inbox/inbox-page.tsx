import { clsx } from 'clsx';
import { type KeyboardEvent, type ReactNode, useEffect, useLayoutEffect, useMemo, useRef } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { inboxOf } from '../../../shared/inbox.ts';
import { Notice } from '../../ui/notice.tsx';
import { KeyCap, KeyHint } from '../commands/key-cap.tsx';
import { runCommand } from '../commands/run.ts';
import { attempt } from '../overlays/toast-store.ts';
import { PageFrame } from '../pages/page-frame.tsx';
import { pageKeyOf } from '../pages/page-key.ts';
import { setPageTarget } from '../pages/store.ts';
import { useWorkspace } from '../workspace/store.ts';
import { InboxControls, LIST_NAMES } from './inbox-controls.tsx';
import { ItemList } from './item-list.tsx';
import { type ItemKeys, ItemView } from './item-view.tsx';
import { listed, move, select, showAside, useInbox } from './store.ts';

const MOVES: Record<string, 1 | -1> = { j: 1, ArrowDown: 1, k: -1, ArrowUp: -1 };

function undoLast(): void {
  const { undo } = useInbox.getState();
  useInbox.setState({ undo: undefined });
  if (undo) attempt(undo.run().then(() => useInbox.setState({ showsAside: false, selected: undo.item })));
}

const PAGE_KEYS: Record<string, () => void> = {
  u: undoLast,
  v: () => showAside(!useInbox.getState().showsAside),
  '?': () => runCommand('app.shortcuts'),
};

function Hints(): ReactNode {
  const undo = useInbox((state) => state.undo);
  return (
    <div className="flex h-8 shrink-0 items-center gap-4 border-t px-3.5 text-sm whitespace-nowrap text-faint">
      {undo ? (
        <>
          <span role="status" className="mr-auto truncate">
            {undo.label}
          </span>
          <button
            type="button"
            className="flex h-6 items-center gap-1.5 font-medium text-ink"
            onClick={undoLast}
          >
            Undo <KeyCap name="u" />
          </button>
        </>
      ) : (
        <>
          <KeyHint keys="j k">Move</KeyHint>
          <KeyHint keys="?">All keys</KeyHint>
        </>
      )}
    </div>
  );
}

export function InboxPage(): ReactNode {
  const all = useWorkspace(useShallow(inboxOf));
  const { showsAside, selected, leaving, undo } = useInbox();
  const [now, aside] = useMemo(
    () => [listed(all, false, leaving), listed(all, true, leaving)],
    [all, leaving],
  );
  const items = showsAside ? aside : now;
  const index = items.findIndex(({ id }) => id === selected?.id);
  const [list, itemKeys] = [useRef<HTMLDivElement>(null), useRef<ItemKeys>(null)];
  const focusList = (): void => list.current?.focus();

  const [first] = items;
  useLayoutEffect(() => {
    if (!selected && first) select(first);
  }, [selected, first]);
  useEffect(() => () => useInbox.setState({ showsAside: false, selected: undefined, undo: undefined }), []);
  // Not that of an escalation, or of an item that has gone: the session may ask something else.
  const sessionId = selected?.kind === 'escalation' ? undefined : items[index]?.sessionId;
  useEffect(() => setPageTarget({ sessionId }), [sessionId]);
  // What had the focus may have gone with the item before.
  useEffect(() => {
    if (document.activeElement === document.body) list.current?.focus();
  });

  function onKeyDown(event: KeyboardEvent): void {
    const key = pageKeyOf(event);
    const target = event.target as HTMLElement;
    const isOwn = target.matches('textarea') || (target.matches('button, a') && [' ', 'Enter'].includes(key));
    // The Esc that left the reply box must not go on to close the page.
    if (event.repeat && (key === 'Escape' || (key === 'Enter' && !isOwn))) return event.preventDefault();
    if (isOwn || event.ctrlKey || event.metaKey || event.altKey) return;
    const by = MOVES[key];
    if (by) {
      focusList();
      move(by);
    } else if (!itemKeys.current?.take(key, event)) {
      if (!PAGE_KEYS[key] || event.repeat) return;
      PAGE_KEYS[key]();
    }
    event.preventDefault();
  }

  const isEmpty = items.length === 0 && !selected;
  return (
    <PageFrame
      title="Inbox"
      controls={<InboxControls counts={{ now: now.length, aside: aside.length }} />}
      onKeyDown={onKeyDown}
    >
      <div className="flex min-h-0 flex-1">
        <div
          className={clsx(
            'flex shrink-0 flex-col',
            isEmpty && !undo ? 'sr-only' : 'w-[clamp(200px,32%,360px)] border-r',
          )}
        >
          <ItemList
            scroller={list}
            label={LIST_NAMES[showsAside ? 'aside' : 'now']}
            items={items}
            selectedIndex={index}
          />
          <Hints />
        </div>
        {selected && (
          <ItemView
            key={selected.id}
            ref={itemKeys}
            item={items[index] ?? selected}
            isGone={index < 0}
            focusList={focusList}
          />
        )}
        {isEmpty && (
          <div className="min-w-0 flex-1">
            {showsAside ? (
              <Notice
                title="Nothing is set aside"
                text="Press s on an item to snooze it, or m to mute its session."
              />
            ) : (
              <Notice
                title="Nothing needs you"
                text="Requests, questions, escalations, failures and replies arrive here, most urgent first. Esc goes back to your panes."
              />
            )}
          </div>
        )}
      </div>
    </PageFrame>
  );
}
