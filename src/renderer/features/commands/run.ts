import type { KeyboardEvent as ReactKeyboardEvent, MouseEvent } from 'react';
import type { MenuEntry } from '../../../shared/bridge.ts';
import { activeTab } from '../layout/operations.ts';
import { focusedSessionId, useLayout } from '../layout/store.ts';
import { useKeyboard } from '../overlays/keyboard.ts';
import { closeOverlay, type MenuName, openOverlay } from '../overlays/store.ts';
import { explain } from '../overlays/toast-store.ts';
import { usePage } from '../pages/store.ts';
import { withQuestion } from '../questions/commands.ts';
import { cursorTarget } from '../sidebar/store.ts';
import { keysOf, useKeymap } from './bindings.ts';
import type { Command, Target } from './command.ts';
import { acceleratorOf } from './keys.ts';
import { commandById, type CommandId, COMMANDS } from './table.ts';

export function currentTarget(): Target {
  const layout = useLayout.getState();
  const tab = activeTab(layout);
  const { area } = useKeyboard.getState();
  if (area === 'sidebar' || area === 'filter') return withQuestion({ tabId: tab.id, ...cursorTarget() });
  const { page, target } = usePage.getState();
  if (page) return withQuestion(target);
  return withQuestion({
    tabId: tab.id,
    paneId: tab.focusedPaneId,
    sessionId: focusedSessionId(layout) ?? undefined,
  });
}

export function runCommand(id: CommandId, target: Target = currentTarget()): void {
  commandById(id).action(target)?.();
}

/** Opens a context menu at the pointer, or under the button that was pressed. */
export function openMenu(event: MouseEvent, menu: MenuName, target: Target): void {
  event.preventDefault();
  event.stopPropagation();
  const box = event.currentTarget.getBoundingClientRect();
  const [x, y] = event.type === 'contextmenu' ? [event.clientX, event.clientY] : [box.left, box.bottom];
  openOverlay({ kind: 'menu', menu, target: withQuestion(target), x, y });
}

export function nativeMenu(): MenuEntry[] {
  return COMMANDS.filter((command) => !command.unlisted && !command.notInMenuBar).map((command) => ({
    id: command.id,
    label: command.label,
    menu: command.menu,
    accelerator: keysOf(command, 'window')[0],
  }));
}

/** While the user fills in a form or a name, keys such as Ctrl+Shift+Left edit text, and no command may discard it. */
function isWriting(): boolean {
  return useKeyboard.getState().edit !== null || document.querySelector('[data-writing=true]') !== null;
}

/** Runs a command for a key or the native menu. */
export function invoke(command: Command | undefined): void {
  if (!command || isWriting()) return;
  closeOverlay();
  const target = currentTarget();
  const run = command.action(target);
  if (run) run();
  else if (command.needs && target.sessionId) explain(command.needs);
}

/** In a text field these select, undo and redo, whatever else they are bound to. */
const EDITING_KEYS =
  /^(Ctrl|Cmd|Alt)\+(Alt\+)?(Shift\+)?(Left|Right|Up|Down|Home|End|Backspace|Delete|[AVXZ])$/;

/** Takes shortcuts in the capture phase, before a terminal can see them. */
export function listenForShortcuts(): void {
  function onKeyDown(event: KeyboardEvent): void {
    const binding = useKeymap.getState().byKeys.get(acceleratorOf(event) ?? '');
    if (binding?.scope !== 'window' || event.isComposing || isWriting()) return;
    if (document.activeElement?.matches('input, textarea.field') && EDITING_KEYS.test(binding.keys)) return;
    event.preventDefault();
    event.stopPropagation();
    // A key that is held down must not close every pane, or open fifty.
    if (!event.repeat || binding.command.repeats) invoke(binding.command);
  }
  window.addEventListener('keydown', onKeyDown, { capture: true });
}

export function onSidebarKey(event: ReactKeyboardEvent): void {
  const binding = useKeymap.getState().byKeys.get(acceleratorOf(event.nativeEvent) ?? '');
  if (binding?.scope !== 'sidebar') return;
  event.preventDefault();
  if (!event.repeat || binding.command.repeats) invoke(binding.command);
}
