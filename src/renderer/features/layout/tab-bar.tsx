import { clsx } from 'clsx';
import { X } from 'lucide-react';
import { type KeyboardEvent, memo, type ReactNode, useEffect, useRef, useState } from 'react';
import type { Tab } from '../../../shared/layout.ts';
import { isMac } from '../../bridge.ts';
import { InlineInput } from '../../ui/inline-input.tsx';
import { ChangesToggle } from '../changes/panel-host.tsx';
import { CommandButton } from '../commands/command-button.tsx';
import { openMenu, runCommand } from '../commands/run.ts';
import {
  giveKeyboardTo,
  noteKeyboardIn,
  setEdit,
  useIsEditing,
  useKeyboardTurn,
} from '../overlays/keyboard.ts';
import { dropTarget, startDrag, useDragged } from '../sessions/drag.ts';
import { StateCounts, useCounts } from '../sessions/state-counts.tsx';
import { useWorkspace } from '../workspace/store.ts';
import { moveTab } from './arranging.ts';
import { renameTab, selectTab, stepTab } from './operations.ts';
import { changeLayout, navigate, useLayout } from './store.ts';
import { panesOf } from './tree.ts';

const ATTENTION = ['blocked', 'finished', 'failed'] as const;

const TabItem = memo(function TabItem({ tab, active }: { tab: Tab; active: boolean }): ReactNode {
  const element = useRef<HTMLDivElement>(null);
  const ids = panesOf(tab.root).flatMap((pane) => pane.sessionId ?? []);
  const counts = useCounts((session) => ids.includes(session.id));
  const firstTitle = useWorkspace(({ byId }) => byId.get(ids[0] ?? '')?.title);
  const name = tab.name ?? firstTitle ?? 'New tab';
  const editing = useIsEditing('tab', tab.id);
  const turn = useKeyboardTurn('tabs');
  const target = { tabId: tab.id };
  const select = (): void => navigate((layout) => selectTab(layout, tab.id));

  const [drop, setDrop] = useState<'before' | 'after'>();
  const indexOf = (id: string): number => useLayout.getState().tabs.findIndex((other) => other.id === id);
  const tabDrop = dropTarget(
    (dragged) => (dragged.kind === 'tab' && dragged.id !== tab.id ? dragged.id : undefined),
    (id) => setDrop(id === undefined ? id : indexOf(id) < indexOf(tab.id) ? 'after' : 'before'),
    (id) => changeLayout((layout) => moveTab(layout, id, indexOf(tab.id))),
  );

  useEffect(() => {
    if (active) element.current?.scrollIntoView({ inline: 'nearest' });
    if (active && turn) element.current?.focus();
  }, [active, turn]);

  function rename(text: string | undefined): void {
    setEdit(null);
    if (text !== undefined) changeLayout((layout) => renameTab(layout, tab.id, text));
  }

  return (
    <div
      ref={element}
      role="tab"
      aria-label={name}
      aria-selected={active}
      tabIndex={active ? 0 : -1}
      data-tab-id={tab.id}
      data-drop={drop}
      draggable={!editing}
      className={clsx(
        'group flex h-7 max-w-64 shrink-0 items-center gap-1.5 rounded-md pr-1 pl-2.5 text-sm font-medium focus-visible:-outline-offset-1',
        active ? 'bg-selected' : 'text-muted hover:bg-hover',
        editing && 'w-40',
        drop === 'before' && 'shadow-[inset_2px_0_var(--color-accent)]',
        drop === 'after' && 'shadow-[inset_-2px_0_var(--color-accent)]',
      )}
      onClick={select}
      onDoubleClick={() => runCommand('tab.rename', target)}
      onAuxClick={(event) => event.button === 1 && runCommand('tab.close', target)}
      onContextMenu={(event) => openMenu(event, 'tab', target)}
      onDragStart={(event) => startDrag(event, { kind: 'tab', id: tab.id }, name)}
      {...tabDrop}
      onDragEnter={() => !active && useDragged.getState()?.kind === 'session' && select()}
    >
      {editing ? (
        <InlineInput label="Tab name" initial={name} onDone={rename} />
      ) : (
        <span className="truncate">{name}</span>
      )}
      {!editing && !tab.name && ids.length > 1 && (
        <span className="font-normal text-faint">+{ids.length - 1}</span>
      )}
      <StateCounts counts={counts} states={ATTENTION} />
      {/* A tab can hold no button. From the keyboard, Delete closes it. */}
      <span
        aria-hidden
        title="Close tab"
        className={clsx(
          'ml-auto grid size-5 shrink-0 place-items-center rounded-sm text-faint hover:bg-selected hover:text-ink',
          !active && 'opacity-0 group-hover:opacity-100',
        )}
        onClick={(event) => {
          event.stopPropagation();
          runCommand('tab.close', target);
        }}
      >
        <X />
      </span>
    </div>
  );
});

function onKeyDown(event: KeyboardEvent): void {
  if (event.key === 'ArrowLeft') changeLayout((layout) => stepTab(layout, -1));
  else if (event.key === 'ArrowRight') changeLayout((layout) => stepTab(layout, 1));
  else if (event.key === 'Delete' && !event.repeat) runCommand('tab.close');
  else if (event.key === 'F2') runCommand('tab.rename');
  else if (event.key === 'Enter' || event.key === 'Escape') giveKeyboardTo('panes');
  else return;
  event.preventDefault();
}

export function TabBar(): ReactNode {
  const { tabs, activeTabId, sidebar } = useLayout();
  return (
    <div
      className={clsx(
        'flex h-10 shrink-0 items-center gap-1 border-b px-1.5',
        isMac && 'title-bar',
        isMac && !sidebar.visible && 'pl-20',
      )}
    >
      <CommandButton id="sidebar.toggle" />
      <div
        role="tablist"
        aria-label="Tabs"
        className="flex min-w-0 scroll-px-8 gap-1 overflow-x-auto mask-r-from-[calc(100%-12px)] pr-3 [scrollbar-width:none]"
        onKeyDown={onKeyDown}
        onFocus={({ target }) => target.matches(':focus-visible') && noteKeyboardIn('tabs')}
        onWheel={(event) => event.currentTarget.scrollBy(event.deltaY, 0)}
      >
        {tabs.map((tab) => (
          <TabItem key={tab.id} tab={tab} active={tab.id === activeTabId} />
        ))}
      </div>
      <CommandButton id="tab.new" className="-ml-2" />
      <ChangesToggle />
    </div>
  );
}
