import type { Call } from '../../shared/contract.ts';
import type { Push } from '../../shared/workspace.ts';
import type { TerminalSize, Viewer, ViewerSink } from '../terminals/terminal-host.ts';

/** What the engine asks of the app that holds it. */
export interface DesktopShell {
  show(sessionId?: string): void;
  /** Loads the window anew, and calls `between` when the old page is gone and the new one has yet to ask anything. */
  replacePage(between: () => void): void;
}

/** One profile of a running engine. */
export interface ProfileApi {
  /** Validates `input`, so it may come from anywhere. */
  call: Call;
  subscribe(listener: (push: Push) => void): () => void;
  viewTerminal(terminalId: string, size: TerminalSize, sink: ViewerSink): Promise<Viewer>;
}

/** A running engine, as the process that holds it sees it: through the profile that is shown. */
export interface Engine extends ProfileApi {
  /** Whether any profile has sessions to look after. */
  hasWork(): boolean;
  /** When a client was last connected to the socket, on the clock of `performance.now`. */
  lastClientAt(): number;
  /** Releases the socket and the lock. Sessions run on. */
  close(): Promise<void>;
}
