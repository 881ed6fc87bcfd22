import type { MouseEvent } from 'react';
import type { MenuEntry } from '../../../shared/bridge.ts';
import { isMac } from '../../bridge.ts';
import { activeTab } from '../layout/operations.ts';
import { focusedSessionId, useLayout } from '../layout/store.ts';
import { useKeyboard } from '../overlays/keyboard.ts';
import { closeOverlay, type MenuName, openOverlay, useOverlay } from '../overlays/store.ts';
import { usePage } from '../pages/store.ts';
import { withQuestion } from '../questions/commands.ts';
import { cursorTarget } from '../sidebar/store.ts';
import type { Command, Target } from './command.ts';
import { acceleratorOf, formatAccelerator } from './keys.ts';
import { commandById, type CommandId, COMMANDS } from './table.ts';

function keysOf(command: Command): string | undefined {
  return isMac ? command.keys?.mac : command.keys?.other;
}

export function shortcutLabel(command: Command): string | undefined {
  const keys = keysOf(command);
  return keys && formatAccelerator(keys, isMac);
}

export function currentTarget(): Target {
  const layout = useLayout.getState();
  const tab = activeTab(layout);
  if (useKeyboard.getState().area === 'sidebar') return withQuestion({ tabId: tab.id, ...cursorTarget() });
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
    accelerator: keysOf(command),
  }));
}

/** While the user fills in a form or a name, keys such as Ctrl+Shift+Left edit text, and no command may discard it. */
function isWriting(): boolean {
  return (
    useKeyboard.getState().edit !== null ||
    ['new-session', 'message', 'fork-worktree', 'finish-worktree'].includes(useOverlay.getState()?.kind ?? '')
  );
}

/** Runs a command for a key or the native menu. */
export function invoke(command: Command | undefined): void {
  if (!command || isWriting()) return;
  closeOverlay();
  command.action(currentTarget())?.();
}

/** Takes shortcuts in the capture phase, before a terminal can see them. */
export function listenForShortcuts(): void {
  const byKeys = new Map(COMMANDS.map((command) => [keysOf(command), command]));
  function onKeyDown(event: KeyboardEvent): void {
    if (!(event.ctrlKey || event.metaKey) || event.getModifierState('AltGraph')) return;
    const command = byKeys.get(acceleratorOf(event));
    const selectsText =
      document.activeElement?.matches('input, textarea.field') && event.key.startsWith('Arrow');
    if (!command || isWriting() || selectsText) return;
    event.preventDefault();
    event.stopPropagation();
    // A key that is held down must not close every pane, or open fifty.
    if (!event.repeat) invoke(command);
  }
  window.addEventListener('keydown', onKeyDown, { capture: true });
}
