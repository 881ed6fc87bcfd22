import { rm } from 'node:fs/promises';
import { unknownTerminal } from '../errors.ts';
import { prepareLaunch } from '../launch.ts';
import { observeOnceFound, onlyGlance } from '../observing.ts';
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
import { HostClient } from './host-client.ts';
import { currentHostName, hostSockets, type PtyFolders, socketOf, startHost } from './install.ts';
import type { HostEvent } from './protocol.ts';
import { openViewer } from './pty-viewer.ts';

export interface PtyHostOptions extends PtyFolders {
  warn(message: string): void;
}

interface Hosted extends TerminalInfo {
  /** Of the host process that holds it. */
  socket: string;
}

class PtyHost implements TerminalHost {
  readonly #options: PtyHostOptions;
  readonly #roster: Roster<Hosted>;
  readonly #clients = new Map<string, HostClient>();
  readonly #observers = new Map<string, Set<Observer>>();
  readonly #viewers = new Set<Viewer>();
  #hostName?: string;
  /** Connecting, spawning and letting go of a host take turns, so that no host ends under a new terminal. */
  #turn: Promise<unknown> = Promise.resolve();
  #closed = false;

  constructor(options: PtyHostOptions) {
    this.#options = options;
    this.#roster = new Roster({
      list: () => this.list(),
      warn: options.warn,
      onGone: ({ id }) => this.#observers.delete(id),
    });
  }

  list(): Promise<TerminalInfo[]> {
    return this.#inTurn(async () => {
      const known = this.#roster.all().map(({ socket }) => socket);
      for (const socket of new Set([...known, ...(await hostSockets(this.#options))]))
        await this.#refresh(socket);
      return this.#roster.infos();
    });
  }

  async spawn(spec: TerminalSpec): Promise<TerminalInfo> {
    const launch = await prepareLaunch(spec);
    return this.#inTurn(async () => {
      const name = (this.#hostName ??= await currentHostName(this.#options));
      const socket = socketOf(name, this.#options);
      let client = this.#clients.get(socket) ?? (await this.#refresh(socket));
      if (!client) {
        await startHost(name, this.#options);
        client = await this.#refresh(socket);
      }
      if (!client) throw new Error('The terminal host ended as soon as it had started. Try again.');
      return client.ask(
        'spawn',
        { ...spec, ...launch },
        { onValue: (info) => this.#roster.add({ ...info, socket }) },
      );
    });
  }

  async dispose(id: string): Promise<void> {
    if (!this.#reach(id)) await this.list();
    await this.#inTurn(async () =>
      this.#reach(id)?.ask('dispose', { id }, { onValue: () => this.#roster.remove(id) }),
    );
  }

  onExit(listener: (id: string, exit: TerminalExit) => void): void {
    this.#roster.onExit(listener);
  }

  async write(id: string, bytes: Uint8Array): Promise<void> {
    await (await this.#find(id)).ask('write', { id }, { body: bytes });
  }

  async paste(id: string, text: string): Promise<void> {
    await (await this.#find(id)).ask('paste', { id, text });
  }

  async bracketsPaste(id: string): Promise<boolean> {
    return (await this.#find(id)).ask('bracketsPaste', { id });
  }

  async colouredLines(id: string): Promise<string[]> {
    return (await this.#find(id)).ask('colouredLines', { id });
  }

  async screen(id: string): Promise<Screen> {
    return (await this.#find(id)).ask('screen', { id });
  }

  async text(id: string, { colors }: { colors: boolean }): Promise<string> {
    return (await this.#find(id)).ask('text', { id, colors });
  }

  observe(id: string, observer: Observer): () => void {
    return observeOnceFound(this.#find(id), this.#options.warn, () => {
      const observers = this.#observers.get(id) ?? new Set();
      this.#observers.set(id, observers.add(observer));
      this.#sendInterest(id);
      return () => observers.delete(observer) && this.#sendInterest(id);
    });
  }

  async view(id: string, size: TerminalSize, sink: ViewerSink): Promise<Viewer> {
    await this.#find(id);
    const terminal = this.#roster.get(id);
    if (!terminal) throw unknownTerminal(id);
    return openViewer(terminal, size, sink, this.#viewers);
  }

  async close(): Promise<void> {
    this.#closed = true;
    this.#roster.close();
    await this.#turn;
    for (const connection of [...this.#viewers, ...this.#clients.values()]) connection.close();
    this.#clients.clear();
  }

  #inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    if (this.#closed) return Promise.reject(new Error('The terminal host is closed.'));
    const result = this.#turn.then(work).finally(() => this.#leaveEmptyHosts());
    this.#turn = result.catch(() => {});
    return result;
  }

  /** A host with no terminals ends when its last client leaves. */
  #leaveEmptyHosts(): void {
    const used = new Set(this.#roster.all().map(({ socket }) => socket));
    for (const [socket, client] of this.#clients) {
      if (used.has(socket)) continue;
      this.#clients.delete(socket);
      client.close();
    }
  }

  #reach(id: string): HostClient | undefined {
    return this.#clients.get(this.#roster.get(id)?.socket ?? '');
  }

  async #find(id: string): Promise<HostClient> {
    if (!this.#reach(id)) await this.list();
    const client = this.#reach(id);
    if (!client) throw unknownTerminal(id);
    return client;
  }

  /** Brings the roster level with one host. Resolves to nothing if that host does not run. */
  async #refresh(socket: string, attemptsLeft = 2): Promise<HostClient | undefined> {
    const settle = (infos: TerminalInfo[]): void =>
      this.#roster.reconcile(
        infos.map((info) => ({ ...info, socket })),
        (known) => known.socket === socket,
      );
    const connected = this.#clients.get(socket);
    const client = connected ?? (await this.#connect(socket));
    if (!client) {
      settle([]);
      await rm(socket, { force: true });
      return undefined;
    }
    try {
      await client.ask('list', {}, { onValue: settle });
    } catch (error) {
      // A host that is on its way out still accepts a client, and then drops it.
      if (attemptsLeft > 0 && !this.#clients.has(socket)) return this.#refresh(socket, attemptsLeft - 1);
      throw error;
    }
    if (!connected)
      for (const id of this.#observers.keys()) if (this.#reach(id) === client) this.#sendInterest(id);
    return client;
  }

  async #connect(socket: string): Promise<HostClient | undefined> {
    const client = await HostClient.connect(socket, {
      event: (event) => this.#onEvent(event),
      lost: () => {
        this.#clients.delete(socket);
        this.#roster.recheck();
      },
    });
    if (client) this.#clients.set(socket, client);
    return client;
  }

  #sendInterest(id: string): void {
    const observers = [...(this.#observers.get(id) ?? [])];
    const screens = observers.some(({ onScreen }) => onScreen);
    const statuses = observers.some(({ onProgramStatus }) => onProgramStatus);
    const titles = observers.some(({ onTitle }) => onTitle);
    this.#reach(id)?.tell('observe', { id, screens, isGlance: onlyGlance(observers), statuses, titles });
  }

  #onEvent(event: HostEvent): void {
    // The exit of a program that ends at once can come in one read with its start, and must not overtake it.
    if (event.type === 'exit') return void setImmediate(() => this.#roster.end(event.id, event.exit));
    if (!('id' in event)) return;
    for (const observer of this.#observers.get(event.id) ?? []) {
      if (event.type === 'screen') observer.onScreen?.(event.screen);
      else if (event.type === 'title') observer.onTitle?.(event.payload);
      else observer.onProgramStatus?.(event.payload);
    }
  }
}

/** Terminals in a detached process of Muster's own. Each version has its own, which lasts as long as its terminals. */
export function createPtyHost(options: PtyHostOptions): TerminalHost {
  return new PtyHost(options);
}
