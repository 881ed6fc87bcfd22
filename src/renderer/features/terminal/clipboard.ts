import type { Terminal } from '@xterm/xterm';
import { desktop } from '../../bridge.ts';
import { attempt } from '../overlays/toast-store.ts';

const SET_CLIPBOARD = 52;

export function copySelection(terminal: Terminal): void {
  // Agents pad their rows with spaces.
  const lines = terminal.getSelection().split('\n');
  const text = lines.map((line) => line.trimEnd()).join('\n');
  if (text) attempt(desktop('writeClipboard', { text }));
}

export function pasteClipboard(terminal: Terminal): void {
  terminal.focus();
  attempt(desktop('paste', {}));
}

function decoded(base64: string): string {
  try {
    return new TextDecoder().decode(Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0)));
  } catch {
    return '';
  }
}

/** Lets a program set the clipboard, as vim and the agents do to copy. It can neither read nor clear it. */
export function takeProgramCopies(terminal: Terminal, isAllowed: () => boolean): void {
  terminal.parser.registerOscHandler(SET_CLIPBOARD, (data) => {
    const text = isAllowed() && decoded(data.slice(data.indexOf(';') + 1));
    if (text) attempt(desktop('writeClipboard', { text }));
    return true;
  });
}
