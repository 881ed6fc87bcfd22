import type { Terminal } from '@xterm/xterm';
import { isMac } from '../../bridge.ts';
import { copySelection, pasteClipboard } from './clipboard.ts';

/** The keys of macOS's text fields, as a line editor knows them. */
const MAC_EDITING: Record<string, string> = {
  'Cmd+ArrowLeft': '\x01',
  'Cmd+ArrowRight': '\x05',
  'Cmd+Backspace': '\x15',
  'Alt+ArrowLeft': '\x1bb',
  'Alt+ArrowRight': '\x1bf',
};

export interface KeyUse {
  /** What to send for Shift+Enter. */
  newlineKey?(): string | undefined;
  /** Tab and the like are left to the page. */
  readOnly?: boolean;
}

function heldWith({ metaKey, ctrlKey, altKey, shiftKey }: KeyboardEvent): string {
  return [metaKey && 'Cmd', ctrlKey && 'Ctrl', altKey && 'Alt', shiftKey && 'Shift']
    .filter(Boolean)
    .join('+');
}

function actionOf(terminal: Terminal, event: KeyboardEvent, use: KeyUse): (() => void) | undefined {
  const held = heldWith(event);
  const keys = `${held}+${event.key}`;
  // Unlike `key`, this is a Latin letter in every keyboard layout.
  const letter =
    event.type !== 'keypress' &&
    held === (isMac ? 'Cmd' : 'Ctrl+Shift') &&
    String.fromCharCode(event.keyCode);
  if (letter === 'C' || keys === 'Ctrl+Insert') return () => copySelection(terminal);
  if (letter === 'V') return () => pasteClipboard(terminal);
  if (letter === 'A' && isMac) return () => terminal.selectAll();
  const input = keys === 'Shift+Enter' ? use.newlineKey?.() : isMac && MAC_EDITING[keys];
  return input ? () => terminal.input(input) : undefined;
}

/** Decides which keys xterm.js gets. Call once the terminal is open. */
export function takeKeys(terminal: Terminal, currentUse: () => KeyUse): void {
  let composedAt = -Infinity;
  terminal.textarea!.addEventListener('compositionend', (event) => (composedAt = event.timeStamp));
  terminal.attachCustomKeyEventHandler((event) => {
    if (event.type === 'keyup') composedAt = -Infinity;
    if (event.isComposing) return event.type === 'keyup';
    // A Korean input method confirms its text and then passes the Enter on, which would submit half a prompt.
    const confirms = event.key === 'Enter' && event.timeStamp <= composedAt;
    const use = currentUse();
    const action = confirms ? () => {} : actionOf(terminal, event, use);
    if (!action) return !use.readOnly || event.key.startsWith('Page');
    event.preventDefault();
    if (event.type === 'keydown') action();
    return false;
  });
}
