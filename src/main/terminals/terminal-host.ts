import type { TerminalColours } from '../../shared/terminal-port.ts';

export interface TerminalSize {
  cols: number;
  rows: number;
}

export interface TerminalSpec {
  /** Letters, digits and dashes. Never used twice. */
  id: string;
  /** The program, as an absolute path, and its arguments. No shell reads them. */
  argv: string[];
  cwd: string;
  /** The whole environment: the program gets this and nothing else, and no value shows in `ps`. */
  env: Record<string, string>;
  size: TerminalSize;
  scrollback: number;
}

export interface TerminalExit {
  /** Absent when a signal ended the program, or when the terminal was lost. */
  code?: number;
  /** tmux learns of it through a shell, so there an exit code of 128 + n also counts as signal n. */
  signal?: number;
  /** The terminal vanished with its host, and its output with it. */
  lost?: boolean;
}

export interface TerminalInfo {
  id: string;
  /** The program's own process. */
  pid: number;
  /** Set once it has ended. The terminal keeps its text until `dispose`. */
  exit?: TerminalExit;
}

export interface Screen {
  /** The visible rows as plain text, without trailing blanks. */
  lines: string[];
  /** The same with the rows that the terminal wrapped joined again. An observer has to ask for it. */
  unwrapped?: string[];
  title: string;
  columns?: number;
  /** From 0. */
  cursor: { row: number; col: number };
}

/** What the engine follows in a terminal, whether or not anyone views it. It costs nothing while all is quiet. */
export interface Observer {
  /** Called with the current screen, and then within about 250 ms of each change. */
  onScreen?(screen: Screen): void;
  /** A screen a second is enough. It gets more only where another observer needs them. */
  isGlance?: true;
  /** Its screens are to have `unwrapped`, which costs tmux a second reading. */
  needsUnwrapped?: boolean;
  /** Called at once with the payload of each OSC 7501 (program status) sequence. */
  onProgramStatus?(payload: string): void;
  /** Called at once with each window title that is set from now on. */
  onTitle?(title: string): void;
  /** Keeps `bracketsPaste` from missing the program's request, which an older tmux does not report. */
  followsPasteMode?: true;
}

/** Where a viewer's bytes go. */
export interface ViewerSink {
  /**
   * Bytes that rebuild the terminal from a reset, at the size it has: screen, cursor and modes.
   * The first paint leaves the history out, and one with it follows. Each resize brings new paints.
   */
  paint(snapshot: Uint8Array, size: TerminalSize): void;
  /** Output since the last `paint`, unchanged. */
  write(output: Uint8Array): void;
  /** The terminal is gone. */
  closed(): void;
}

export interface Viewer {
  input(bytes: Uint8Array): void;
  /** As the host's `paste`, and in order with `input`. */
  paste(text: string): void;
  resize(size: TerminalSize): void;
  /** From now on, what the host tells any of its programs that asks for the terminal's colours. */
  setColours(colours: TerminalColours): void;
  /** Reports bytes as drawn. A viewer that falls behind gets a new `paint` in place of what it missed. */
  acknowledge(byteCount: number): void;
  close(): void;
}

/** Keeps programs running in terminals, outside the engine's process. */
export interface TerminalHost {
  /** Rejects when the host cannot be asked; an empty list means that it truly has no terminals. */
  list(): Promise<TerminalInfo[]>;
  spawn(spec: TerminalSpec): Promise<TerminalInfo>;
  /** Drops a terminal and its text. Does nothing for an unknown id. */
  dispose(id: string): Promise<void>;
  /** Called once for each terminal that was spawned or listed alive, when it ends or is lost. */
  onExit(listener: (id: string, exit: TerminalExit) => void): void;

  write(id: string, bytes: Uint8Array): Promise<void>;
  /** Pastes text, bracketed if the program asked for that. */
  paste(id: string, text: string): Promise<void>;
  /** Whether the program is known to have asked for that. If not, a pasted line end is an Enter to it. */
  bracketsPaste(id: string): Promise<boolean>;
  screen(id: string): Promise<Screen>;
  /** The visible rows, with SGR colours. */
  colouredLines(id: string): Promise<string[]>;
  /** Scrollback and screen, with wrapped lines joined and, if asked, SGR colours. */
  text(id: string, options: { colors: boolean }): Promise<string>;
  /** Returns a function that ends the observation. */
  observe(id: string, observer: Observer): () => void;
  view(id: string, size: TerminalSize, sink: ViewerSink): Promise<Viewer>;

  /** Lets go of the host. Its terminals run on; a host with none exits. */
  close(): Promise<void>;
}
