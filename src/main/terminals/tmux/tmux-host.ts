import { rm } from 'node:fs/promises';
import { stripVTControlCharacters } from 'node:util';
import { readTextFile } from '../../system/files.ts';
import { outliveLogin } from '../../system/logout.ts';
import { REPLY_DEADLINE_MS, unknownTerminal } from '../errors.ts';
import { prepareLaunch } from '../launch.ts';
import { EARLY_STATUS_MS, observeOnceFound } from '../observing.ts';
import { Roster } from '../roster.ts';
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
import { type Command, parseScreen, paste, readPasteMode, readScreen, sendBytes } from './commands.ts';
import type { Replies } from './control-client.ts';
import { untilQueuePassed } from './doorway.ts';
import { PaneViewer } from './pane-viewer.ts';
import { linkWindow, PaneWatcher } from './pane-watcher.ts';
import { createPane, LIST_PANES, type Pane, parsePane, sessionOf } from './panes.ts';
import {
  type Connection,
  connectToServer,
  disconnect,
  paneCommand,
  recordServer,
  restoreSocket,
  type ServerAddress,
} from './server.ts';
import { signalProcess } from './signal.ts';
import { joinLines } from './snapshot.ts';
import { ViewerClients } from './viewer-clients.ts';

export interface TmuxHostOptions extends ServerAddress {
  warn(message: string): void;
}

/** Notices after which a program may have started or ended, or a pane gone. */
const PANE_NOTICES = /^%(unlinked-)?window-(renamed|close)$/;
/**
 * A tmux built with utempter can miss the signal that a child has ended, and a pane's script that was killed cannot
 * report its own end. So the signal is repeated, which unlike a look at each pane costs the same with any number of them.
 */
const REAP_EVERY_MS = 3000;
/** tmux 3.2 cannot be kept from printing this. */
const DEAD_PANE_LINE = /^Pane is dead \(.*\)\s*$/;

class TmuxHost implements TerminalHost {
  readonly #options: TmuxHostOptions;
  readonly #roster: Roster<Pane>;
  readonly #viewers = new Set<PaneViewer>();
  readonly #viewerClients: ViewerClients;
  readonly #watcher = new PaneWatcher();
  /** The spawns that wait for their program's pid. */
  readonly #starting = new Map<string, (info: TerminalInfo) => void>();
  #connection?: Connection;
  #connecting?: Promise<void>;
  #lastList: Promise<unknown> = Promise.resolve();
  #nextList?: Promise<TerminalInfo[]>;
  #lastServerPid?: number;
  #reaper?: NodeJS.Timeout;
  #closed = false;

  constructor(options: TmuxHostOptions) {
    this.#options = options;
    this.#viewerClients = new ViewerClients(options, () =>
      this.#closed ? undefined : this.#connection?.session,
    );
    this.#roster = new Roster({
      list: () => this.list(),
      warn: options.warn,
      onGone: ({ id, pane }) => {
        this.#watcher.forget(pane);
        for (const viewer of this.#viewers) if (viewer.terminal.id === id) viewer.end();
      },
    });
    // When a pane dies, tmux drops the output that it had yet to send to a viewer.
    this.#roster.onExit((id) => {
      for (const viewer of this.#viewers) if (viewer.terminal.id === id) viewer.repaint();
    });
  }

  /** Callers that come while tmux is answering share its next answer, or stopping all sessions would list each for each. */
  list(): Promise<TerminalInfo[]> {
    return (this.#nextList ??= this.#lastList.then(() => {
      this.#nextList = undefined;
      const listing = this.#listNow();
      this.#lastList = listing.catch(() => {});
      return listing;
    }));
  }

  async #listNow(): Promise<TerminalInfo[]> {
    await this.#unlessLost((connection) => this.#refresh(connection));
    if (!this.#connection) await this.#connect(false);
    return this.#roster.infos();
  }

  /** Returns whether the request was done. If tmux is gone, before it or meanwhile, that is no failure. */
  async #unlessLost(request: (connection: Connection) => Promise<void>): Promise<boolean> {
    const connection = this.#connection;
    try {
      if (connection) await request(connection);
      return !!connection;
    } catch (error) {
      if (this.#connection === connection || this.#closed) throw error;
      return false;
    }
  }

  async spawn(spec: TerminalSpec): Promise<TerminalInfo> {
    const { argv, env } = await prepareLaunch(spec);
    const launch = { argv: [...paneCommand(this.#options), ...argv], env };
    while (!this.#connection) await this.#connect(true);
    const { client } = this.#connection;
    const commands = [
      ...createPane({ ...spec, ...launch }),
      linkWindow(sessionOf(spec.id), this.#connection),
    ];
    const started = Promise.withResolvers<TerminalInfo>();
    const stopKeeping = await client.run(commands, (replies) => {
      this.#starting.set(spec.id, started.resolve);
      return this.#watcher.adopt(replies.flat().join(''));
    });
    const deadline = setTimeout(
      () => started.reject(new Error('tmux did not start the program in time')),
      REPLY_DEADLINE_MS,
    );
    return started.promise.finally(() => {
      clearTimeout(deadline);
      this.#starting.delete(spec.id);
      setTimeout(stopKeeping, EARLY_STATUS_MS).unref();
    });
  }

  async dispose(id: string): Promise<void> {
    if (!this.#connection) await this.#connect(false);
    const terminal = this.#roster.get(id);
    if (!terminal) return;
    // Its viewers' clients would otherwise leave with its session, out of turn.
    for (const viewer of this.#viewers) if (viewer.terminal.id === id) viewer.end();
    await this.#viewerClients.settled();
    await untilQueuePassed(this.#options.socket);
    const isDone = await this.#unlessLost(({ client }) =>
      client.run([['kill-window', '-t', terminal.pane]], () => this.#roster.remove(id)),
    );
    // Only the client may have gone.
    if (!isDone && !this.#closed) return this.dispose(id);
    await rm(this.#lastScreenPath(id), { force: true });
  }

  onExit(listener: (id: string, exit: TerminalExit) => void): void {
    this.#roster.onExit(listener);
  }

  async write(id: string, bytes: Uint8Array): Promise<void> {
    await this.#run(id, (pane) => sendBytes(pane, bytes));
  }

  async paste(id: string, text: string): Promise<void> {
    await this.#run(id, (pane) => paste(pane, text));
  }

  async bracketsPaste(id: string): Promise<boolean> {
    return (await this.#run(id, readPasteMode)).flat().join('').includes('1');
  }

  async screen(id: string): Promise<Screen> {
    return parseScreen(await this.#run(id, readScreen));
  }

  async colouredLines(id: string): Promise<string[]> {
    const [lines = []] = await this.#run(id, (pane) => [['capture-pane', '-p', '-e', '-t', pane]]);
    return lines;
  }

  async text(id: string, { colors }: { colors: boolean }): Promise<string> {
    const flags = ['-p', '-J', '-S', '-', ...(colors ? ['-e'] : [])];
    const [captured = []] = await this.#run(id, (pane) => [['capture-pane', ...flags, '-t', pane]]);
    const lines = readTextFile(this.#lastScreenPath(id))?.trimEnd().split('\n') ?? captured;
    if (DEAD_PANE_LINE.test(lines.at(-1) ?? '')) lines.pop();
    const text = joinLines(lines, '\n');
    return (colors ? text : stripVTControlCharacters(text)).trimEnd();
  }

  observe(id: string, observer: Observer): () => void {
    return observeOnceFound(this.#find(id), this.#options.warn, ({ pane }) =>
      this.#watcher.observe(pane, observer),
    );
  }

  async view(id: string, size: TerminalSize, sink: ViewerSink): Promise<Viewer> {
    const terminal = await this.#find(id);
    const viewer = new PaneViewer(this.#viewerClients, terminal, size, sink, () =>
      this.#viewers.delete(viewer),
    );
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
    this.#roster.close();
    for (const viewer of this.#viewers) viewer.close();
    await this.#viewerClients.closeIdle();
    await this.#connecting?.catch(() => {});
    const connection = this.#connection;
    this.#use(undefined);
    if (connection) await disconnect(this.#options, connection);
  }

  /** Written by the `pane-died` hook in tmux.conf. */
  #lastScreenPath(id: string): string {
    return `${this.#options.socket}.${id}`;
  }

  async #find(id: string): Promise<Pane> {
    if (!this.#connection) await this.#connect(false);
    const terminal = this.#roster.get(id);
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
    clearInterval(this.#reaper);
    if (connection)
      this.#reaper = setInterval(() => signalProcess(connection.serverPid, 'SIGCHLD'), REAP_EVERY_MS).unref();
  }

  #connect(start: boolean): Promise<void> {
    if (this.#closed) return Promise.reject(new Error('The terminal host is closed.'));
    return (this.#connecting ??= this.#open(start).finally(() => (this.#connecting = undefined)));
  }

  async #open(start: boolean): Promise<void> {
    await restoreSocket(this.#options, this.#lastServerPid);
    const connection = await connectToServer(this.#options, start, {
      output: (pane, output) => this.#watcher.onOutput(pane, output),
      notice: (name, rest) => {
        if (name === '%pause') this.#watcher.onPause(rest);
        else if (PANE_NOTICES.test(name)) this.#roster.recheck();
      },
      lost: () => {
        this.#use(undefined);
        // They would keep the lost client's session alive.
        void this.#viewerClients.closeIdle();
        this.#roster.recheck();
      },
    });
    this.#lastServerPid = connection?.serverPid;
    if (!connection) return this.#roster.reconcile([]);
    recordServer(this.#options, connection.serverPid);
    if (start) await outliveLogin('tmux', [connection.serverPid]);
    try {
      await this.#refresh(connection);
    } catch (error) {
      void connection.client.close();
      throw error;
    }
    this.#use(connection);
  }

  #refresh({ client, serverPid }: Connection): Promise<void> {
    return client.run([LIST_PANES], ([lines = []]) => {
      const panes = lines.map(parsePane);
      if (panes.some(({ unreaped }) => unreaped)) signalProcess(serverPid, 'SIGCHLD');
      this.#roster.reconcile(panes.flatMap((pane) => this.#admit(pane)));
    });
  }

  /** A terminal that this host spawns joins the roster alive, so that even an instant exit is reported after its start. */
  #admit(pane: Pane & { started: boolean }): Pane[] {
    const onStart = this.#starting.get(pane.id);
    if (!onStart) return [pane];
    if (!pane.started) return [];
    onStart({ id: pane.id, pid: pane.pid });
    if (pane.exit) this.#roster.recheck();
    return [{ ...pane, exit: undefined }];
  }
}

/** Terminals in a private tmux server, which starts with the first of them. */
export function createTmuxHost(options: TmuxHostOptions): TerminalHost {
  return new TmuxHost(options);
}
