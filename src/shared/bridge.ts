import type { Input, OperationName, Result } from './contract.ts';
import type { ErrorData } from './errors.ts';
import type { Push } from './workspace.ts';

/** An error loses its fields on the way through IPC, so outcomes cross as values. */
export type Outcome<Value> = { value: Value } | { error: ErrorData };

/** What the desktop shell asks of the window: a click on the tray, a notification or a native menu. */
export type DesktopPush =
  | { type: 'reveal'; sessionId: string }
  | { type: 'inbox'; itemId?: string }
  | { type: 'chime' }
  | { type: 'command'; id: string };

export interface MenuEntry {
  id: string;
  label: string;
  menu: 'File' | 'View' | 'Session' | 'Window' | 'Help';
  /** In Electron's accelerator syntax. Shown only: the window handles the keys. */
  accelerator?: string;
}

/** What only the desktop shell can do for the window. */
export interface DesktopOperations {
  /** The window is listening; pushes held until now are sent. */
  ready(input: { menu: MenuEntry[] }): void;
  /** The session in the focused pane. The shell adds whether the window itself has the focus. */
  focusSession(input: { sessionId: string | null }): void;
  pickFolder(input: { defaultPath?: string }): string | null;
  pickFile(input: { title: string; extension: string }): string | null;
  /** The system asks before it names a file that exists. */
  pickSaveFile(input: { name: string; extension: string }): string | null;
  /** Asks where, and writes an owner-only file there. Returns its path. */
  saveText(input: { name: string; extension: string; text: string }): string | null;
  /** Whether the app starts at login, after `set` if that is given. */
  startAtLogin(input: { set?: boolean }): boolean;
  /** Opens `http`, `https` and `mailto` links only. */
  openLink(input: { url: string }): void;
  openConfig(input: object): void;
  readClipboard(input: object): string;
  /** Pastes into the element that has the focus, which so gets files and images as well as text. */
  paste(input: object): void;
  /** Keeps an image for some days in an owner-only file, and returns its path. */
  saveImage(input: { bytes: Uint8Array; type: string }): string;
  writeClipboard(input: { text: string }): void;
  quit(input: object): void;
}

export const IPC = {
  call: 'muster:call',
  desktop: 'muster:desktop',
  push: 'muster:push',
  terminal: 'muster:terminal',
} as const;

/**
 * `window.muster`. A terminal is opened without it, as a port cannot cross the context bridge:
 * the page posts `{ type: IPC.terminal, ... }` and a port to its own window, and the preload passes both on.
 */
export interface Bridge {
  platform: string;
  call<Name extends OperationName>(name: Name, input: Input<Name>): Promise<Outcome<Result<Name>>>;
  desktop<Name extends keyof DesktopOperations>(
    name: Name,
    input: Parameters<DesktopOperations[Name]>[0],
  ): Promise<Outcome<ReturnType<DesktopOperations[Name]>>>;
  subscribe(listener: (push: Push | DesktopPush) => void): () => void;
  /** Where a dropped or pasted `File` lies on disk. Empty for one that exists only in memory. */
  pathForFile(file: { name: string }): string;
}
