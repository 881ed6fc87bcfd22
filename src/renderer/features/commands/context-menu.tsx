import { clsx } from 'clsx';
import { DropdownMenu as Radix } from 'radix-ui';
import { Fragment, type ReactNode } from 'react';
import { useKeyboard } from '../overlays/keyboard.ts';
import { closeOverlay, type MenuName, type OverlayProps } from '../overlays/store.ts';
import { optionsFor } from '../questions/commands.ts';
import { Shortcut } from './command-button.tsx';
import { commandById, type CommandId } from './table.ts';

const SESSION_SECTIONS: CommandId[][] = [
  ['message.send', 'message.queue'],
  ['inbox.markRead', 'inbox.markUnread', 'inbox.snooze', 'inbox.wake', 'inbox.mute', 'inbox.unmute'],
  ['session.start', 'session.restart', 'session.stop', 'session.fork', 'worktree.fork'],
  [
    'session.rename',
    'session.edit',
    'session.move',
    'session.setParent',
    'session.unsetParent',
    'session.pin',
    'session.unpin',
    'session.color',
  ],
  [
    'session.conversation',
    'changes.review',
    'changes.rebase',
    'session.copyReply',
    'session.copyPath',
    'share.export',
  ],
  ['session.mcps', 'session.skills', 'session.switchAccount', 'session.carryOn', 'session.stayStopped'],
  ['worktree.finish', 'session.archive', 'session.unarchive', 'session.remove'],
];

const ANSWERS: CommandId[] = ['session.approve', 'session.deny', 'session.answer'];
const ITEM = 'flex h-6.5 items-center gap-2.5 rounded-sm px-2 outline-none data-highlighted:bg-selected';

const MENUS: Record<MenuName, CommandId[][]> = {
  session: [
    ANSWERS,
    ['session.openTogether', 'session.openRight', 'session.openBelow', 'session.openInTab'],
    ...SESSION_SECTIONS,
  ],
  pane: [
    ANSWERS,
    ['pane.splitRight', 'pane.splitDown', 'session.place', 'pane.zoom', 'pane.close'],
    ...SESSION_SECTIONS,
  ],
  terminal: [['terminal.copy', 'terminal.paste', 'terminal.selectAll'], ['terminal.find']],
  group: [
    ['session.new', 'group.newInside', 'message.broadcast'],
    ['group.rename', 'group.move', 'group.folder', 'group.cap', 'inbox.muteGroup', 'inbox.unmuteGroup'],
    ['group.delete'],
  ],
  agent: [['agent.adopt', 'agent.end']],
  tab: [
    ['tab.new', 'tab.rename', 'tab.close'],
    ['tab.moveLeft', 'tab.moveRight'],
  ],
  sidebar: [
    ['session.new', 'group.new'],
    ['filter.text', 'group.foldAll', 'group.unfoldAll', 'sidebar.toggle'],
  ],
};

export function ContextMenu({ menu, target, x, y }: OverlayProps<'menu'>): ReactNode {
  // The keys that would do the same once the menu has closed.
  const scope = useKeyboard(({ area }) => (area === 'sidebar' ? 'sidebar' : 'window'));
  const sections = MENUS[menu]
    .map((ids) => ids.filter((id) => commandById(id).action(target)))
    .filter((ids) => ids.length > 0);

  function item(id: CommandId): ReactNode {
    const { icon: Icon, short, label, danger, action } = commandById(id);
    return (
      <Radix.Item
        key={id}
        className={clsx(ITEM, danger && 'text-failed')}
        onSelect={(event) => {
          // Radix would close the menu afterwards, and with it a dialog that the command opens.
          event.preventDefault();
          closeOverlay();
          action(target)?.();
        }}
      >
        {Icon && <Icon className={clsx(!danger && 'text-faint')} />}
        {short ?? label}
        <Shortcut id={id} scope={scope} />
      </Radix.Item>
    );
  }

  return (
    <Radix.Root open modal={false} onOpenChange={closeOverlay}>
      <Radix.Trigger aria-label="Actions" tabIndex={-1} className="fixed" style={{ left: x, top: y }} />
      <Radix.Content
        loop
        // Beside the pointer it can slide up, and so has the whole height of the window.
        side="right"
        align="start"
        sideOffset={2}
        collisionPadding={8}
        className="popup z-40 max-h-(--radix-dropdown-menu-content-available-height) min-w-52 overflow-y-auto p-1"
        onCloseAutoFocus={(event) => event.preventDefault()}
      >
        {target.sessionIds && (
          <Radix.Label className="my-1 px-2 text-xs font-medium text-faint">
            {target.sessionIds.length} sessions
          </Radix.Label>
        )}
        {target.question && (
          <Radix.Label className="my-1 line-clamp-3 max-w-72 px-2 text-sm wrap-anywhere text-blocked-ink">
            {target.question.summary}
          </Radix.Label>
        )}
        {optionsFor(target).map(({ label, pick }, index) => (
          <Radix.Item key={index} className={clsx(ITEM, 'max-w-72')} onSelect={pick}>
            <span aria-hidden className="w-3.5 shrink-0 text-center text-xs text-faint tabular-nums">
              {index + 1}
            </span>
            <span className="truncate">{label}</span>
          </Radix.Item>
        ))}
        {sections.map((ids, index) => (
          <Fragment key={ids[0]}>
            {index > 0 && <Radix.Separator className="-mx-1 my-1 border-t border-line-strong/60" />}
            {ids.map(item)}
          </Fragment>
        ))}
      </Radix.Content>
    </Radix.Root>
  );
}
