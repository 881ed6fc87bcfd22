import { messageOf } from '../../../shared/errors.ts';
import { unknownTerminal } from '../errors.ts';
import { type Launch, prepareLaunch } from '../launch.ts';
import type {
  Observer,
  Screen,
  TerminalExit,
  TerminalHost,
  TerminalInfo,
  TerminalSize,
  TerminalSpec,
  Viewer,
  ViewerSink,
} from '../terminal-host.ts';
import { type Command, parseScreen, paste, readScreen, sendBytes } from './commands.ts';
import type { Replies, TmuxAddress } from './control-client.ts';
import { untilQueuePassed } from './doorway.ts';
import { PaneViewer } from './pane-viewer.ts';
import { linkWindow, PaneWatcher } from './pane-watcher.ts';
import { infoOf, LIST_PANES, type Pane, PANE_FORMAT, parsePane, sessionOf } from './panes.ts';
import { type Connection, connectToServer, restoreSocket, signalServer } from './server.ts';
import { joinLines } from './snapshot.ts';

export interface TmuxHostOptions extends TmuxAddress {
  runtimeFolder: string;
  warn(message: string): void;
}

const RETRY_MS = 1000;
/** Notices after which a pane may have ended or gone. */
const PANE_NOTICES = /^%((unlinked-)?window-(renamed|close)|subscription-changed)$/;
/** tmux 3.2 cannot be kept from printing this. */
const DEAD_PANE_LINE = /^Pane is dead \(.*\)\s*$/;

function createPane({ id, cwd, size, scrollback }: TerminalSpec, { argv, env }: Launch): Command[] {
  const target = ['-t', sessionOf(id)];
  const variables = Object.entries(env).flatMap(([name, value]) => ['-e', `${name}=${value}`]);
  const shape = ['-x', `${size.cols}`, '-y', `${size.rows}`];
  return [
    // At its limit tmux drops a tenth of the history.
    ['set', '-g', 'history-limit', `${Math.ceil(scrollback / 0.9)}`],
    // `-c` is read as a format, and the value of an option is not.
    ['set', '-s', '@folder', cwd],
    ['new-session', '-d', '-s', id, '-n', id, '-c', '#{@folder}', ...shape, ...variables, '--', ...argv],
    ['set', '-p', ...target, '@terminal', id],
    ['select-pane', ...target, '-T', ''],
    // Only for a pane with a pipe does tmux read the last output of a program that has ended.
    ['pipe-pane', ...target, 'exec cat'],
  ];
}

class TmuxHost implements TerminalHost {
  readonly #options: TmuxHostOptions;
  readonly #terminals = new Map<string, Pane>();
  readonly #viewers = new Set<PaneViewer>();
  readonly #exitListeners: ((id: string, exit: TerminalExit) => void)[] = [];
  readonly #watcher = new PaneWatcher();
  #connection?: Connection;
  #connecting?: Promise<void>;
  #lastServerPid?: number;
  #recheck?: NodeJS.Timeout;
  #closed = false;

  constructor(options: TmuxHostOptions) {
    this.#options = options;
  }

  async list(): Promise<TerminalInfo[]> {
    const connection = this.#connection;
    await (connection ? this.#refresh(connection) : this.#connect(false));
    return [...this.#terminals.values()].map(infoOf);
  }

  async spawn(spec: TerminalSpec): Promise<TerminalInfo> {
    const launch = await prepareLaunch(spec);
    while (!this.#connection) await this.#connect(true);
    const target = sessionOf(spec.id);
    const commands = [
      ...createPane(spec, launch),
      linkWindow(target, this.#connection),
      ['display-message', '-p', '-t', target, PANE_FORMAT],
    ];
    return this.#connection.client.run(commands, (replies) => {
      const terminal = parsePane(replies.at(-1)?.[0] ?? '');
      this.#terminals.set(terminal.id, terminal);
      this.#watcher.adopt(terminal.pane);
      return infoOf(terminal);
    });
  }

  async dispose(id: string): Promise<void> {
    if (!this.#connection) await this.#connect(false);
    const terminal = this.#terminals.get(id);
    if (!terminal) return;
    // Its viewers' clients would otherwise leave with its session, out of turn.
    for (const viewer of this.#viewersOf(terminal)) viewer.end();
    await untilQueuePassed(this.#options.socket);
    await this.#connection?.client.run([['kill-window', '-t', terminal.pane]], () => this.#forget(terminal));
  }

  onExit(listener: (id: string, exit: TerminalExit) => void): void {
    this.#exitListeners.push(listener);
  }

  async write(id: string, bytes: Uint8Array): Promise<void> {
    await this.#run(id, (pane) => sendBytes(pane, bytes));
  }

  async paste(id: string, text: string): Promise<void> {
    await this.#run(id, (pane) => paste(pane, text));
  }

  async screen(id: string): Promise<Screen> {
    return parseScreen(await this.#run(id, readScreen));
  }

  async text(id: string, { colors }: { colors: boolean }): Promise<string> {
    const flags = ['-p', '-J', '-S', '-', ...(colors ? ['-e'] : [])];
    const [lines = []] = await this.#run(id, (pane) => [['capture-pane', ...flags, '-t', pane]]);
    if (DEAD_PANE_LINE.test(lines.at(-1) ?? '')) lines.pop();
    return joinLines(lines, '\n').trimEnd();
  }

  observe(id: string, observer: Observer): () => void {
    const known = this.#terminals.get(id);
    if (known) return this.#watcher.observe(known.pane, observer);
    let stop: (() => void) | undefined;
    let stopped = false;
    this.#find(id).then(
      ({ pane }) => (stop = stopped ? undefined : this.#watcher.observe(pane, observer)),
      (error) => this.#options.warn(`Cannot follow a terminal: ${messageOf(error)}`),
    );
    return () => {
      stopped = true;
      stop?.();
    };
  }

  async view(id: string, size: TerminalSize, sink: ViewerSink): Promise<Viewer> {
    const terminal = await this.#find(id);
    const viewer = new PaneViewer(this.#options, terminal, size, sink, () => this.#viewers.delete(viewer));
    this.#viewers.add(viewer);
    try {
      await viewer.attach();
    } catch (error) {
      viewer.close();
      throw error;
    }
    return viewer;
  }

  async close(): Promise<void> {
    this.#closed = true;
    clearTimeout(this.#recheck);
    for (const viewer of this.#viewers) viewer.close();
    await this.#connecting?.catch(() => {});
    const connection = this.#connection;
    this.#use(undefined);
    await connection?.client.close();
  }

  async #find(id: string): Promise<Pane> {
    if (!this.#connection) await this.#connect(false);
    const terminal = this.#terminals.get(id);
    if (!terminal) throw unknownTerminal(id);
    return terminal;
  }

  async #run(id: string, commands: (pane: string) => Command[]): Promise<Replies> {
    const { pane } = await this.#find(id);
    if (!this.#connection) throw new Error('tmux: the connection closed');
    return this.#connection.client.run(commands(pane), (replies) => replies);
  }

  #use(connection: Connection | undefined): void {
    this.#connection = connection;
    this.#watcher.use(connection);
  }

  #connect(start: boolean): Promise<void> {
    if (this.#closed) return Promise.reject(new Error('The terminal host is closed.'));
    return (this.#connecting ??= this.#open(start).finally(() => (this.#connecting = undefined)));
  }

  async #open(start: boolean): Promise<void> {
    if (this.#lastServerPid) await restoreSocket(this.#options, this.#lastServerPid);
    const connection = await connectToServer(this.#options, start, {
      output: (pane, output) => this.#watcher.onOutput(pane, output),
      notice: (name, rest) => {
        if (name === '%pause') this.#watcher.onPause(rest);
        else if (PANE_NOTICES.test(name)) this.#recheckAfter(0);
      },
      lost: () => {
        this.#use(undefined);
        this.#recheckAfter(0);
      },
    });
    this.#lastServerPid = connection?.serverPid;
    if (!connection) return this.#reconcile([]);
    try {
      await this.#refresh(connection);
    } catch (error) {
      void connection.client.close();
      throw error;
    }
    this.#use(connection);
  }

  #recheckAfter(delayMs: number): void {
    if (this.#closed) return;
    this.#recheck ??= setTimeout(() => {
      this.#recheck = undefined;
      this.list().catch((error) => {
        if (!this.#closed) this.#options.warn(`Cannot ask tmux about its terminals: ${messageOf(error)}`);
        this.#recheckAfter(RETRY_MS);
      });
    }, delayMs);
  }

  #refresh({ client, serverPid }: Connection): Promise<void> {
    return client.run([LIST_PANES], ([lines = []]) => {
      const panes = lines.map(parsePane);
      // A tmux built with utempter can miss the signal that a child has ended.
      if (panes.some(({ closed, exit }) => closed && !exit)) signalServer(serverPid, 'SIGCHLD');
      this.#reconcile(panes);
    });
  }

  #reconcile(panes: Pane[]): void {
    const current = new Map(panes.map((pane) => [pane.id, pane]));
    const before = [...this.#terminals.values()];
    for (const [id, pane] of current) this.#terminals.set(id, pane);
    for (const known of before) {
      const now = current.get(known.id);
      if (!now) this.#forget(known);
      const exit = now ? now.exit : { lost: true };
      if (known.exit || !exit) continue;
      // tmux drops the output that it had queued for a pane that ends.
      for (const viewer of this.#viewersOf(known)) viewer.repaint();
      this.#watcher.markChanged(known.pane);
      for (const listener of this.#exitListeners) listener(known.id, exit);
    }
  }

  #viewersOf({ id }: Pane): PaneViewer[] {
    return [...this.#viewers].filter((viewer) => viewer.terminal.id === id);
  }

  #forget(terminal: Pane): void {
    this.#terminals.delete(terminal.id);
    this.#watcher.forget(terminal.pane);
    for (const viewer of this.#viewersOf(terminal)) viewer.end();
  }
}

/** Terminals in a private tmux server, which starts with the first of them. */
export function createTmuxHost(options: TmuxHostOptions): TerminalHost {
  return new TmuxHost(options);
}
