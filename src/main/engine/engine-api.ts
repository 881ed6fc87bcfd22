import type { Call } from '../../shared/contract.ts';
import type { Push } from '../../shared/workspace.ts';
import type { TerminalSize, Viewer, ViewerSink } from '../terminals/terminal-host.ts';

/** One profile of a running engine. */
export interface ProfileApi {
  name: string;
  /** Validates `input`, so it may come from anywhere. */
  call: Call;
  subscribe(listener: (push: Push) => void): () => void;
  viewTerminal(terminalId: string, size: TerminalSize, sink: ViewerSink): Promise<Viewer>;
}

/** A running engine, as the process that holds it sees it. */
export interface Engine extends ProfileApi {
  /** Whether any profile has sessions to look after. */
  hasWork(): boolean;
  /** When a client was last connected to the socket, on the clock of `performance.now`. */
  lastClientAt(): number;
  /** Releases the socket and the lock. Sessions run on. */
  close(): Promise<void>;
}
