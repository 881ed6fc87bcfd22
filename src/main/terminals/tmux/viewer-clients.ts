import { type Command, setStream } from './commands.ts';
import { type ClientEvents, ControlClient, type TmuxAddress } from './control-client.ts';
import { type Pane, sessionOf } from './panes.ts';

const MAX_IDLE = 4;
const NO_EVENTS: ClientEvents = { output() {}, notice() {}, lost() {} };

interface Pooled {
  client: ControlClient;
  events: ClientEvents;
  /** tmux mishandles output that is queued when a client is muted, and only the viewed pane's can be dropped first. */
  sawOtherPanes: boolean;
  pane?: string;
}

export interface Lease {
  client: ControlClient;
  release(): void;
}

/** The viewers' control clients. One that is handed back is muted and kept, so that switching starts no process. */
export class ViewerClients {
  readonly #address: TmuxAddress;
  /** The session in which idle clients wait. Without one, a client that is handed back is closed. */
  readonly #waitingRoom: () => string | undefined;
  #idle: Promise<Pooled | undefined>[] = [];

  constructor(address: TmuxAddress, waitingRoom: () => string | undefined) {
    this.#address = address;
    this.#waitingRoom = waitingRoom;
  }

  async lease(terminal: Pane, events: ClientEvents): Promise<Lease> {
    const pooled = (await this.#reuse(terminal)) ?? (await this.#attach(terminal));
    Object.assign(pooled, { events, pane: terminal.pane });
    return { client: pooled.client, release: () => this.#release(pooled, terminal) };
  }

  /** Resolves when the clients handed back so far have left their terminals' sessions. */
  async settled(): Promise<void> {
    await Promise.all(this.#idle);
  }

  async closeIdle(): Promise<void> {
    for (const pooled of await Promise.all(this.#idle.splice(0))) await pooled?.client.close();
  }

  async #reuse({ id }: Pane): Promise<Pooled | undefined> {
    const pooled = await this.#idle.shift();
    return (
      pooled &&
      this.#move(pooled, [
        ['switch-client', '-t', sessionOf(id)],
        ['refresh-client', '-f', '!no-output'],
      ])
    );
  }

  async #attach({ id, pane }: Pane): Promise<Pooled> {
    const state: Omit<Pooled, 'client'> = { events: NO_EVENTS, sawOtherPanes: false, pane };
    const args = ['-N', 'attach-session', '-f', 'pause-after=5', '-t', sessionOf(id)];
    const client = await ControlClient.attach(this.#address, args, {
      output(from, bytes) {
        if (from === state.pane) state.events.output(from, bytes);
        else if (state.pane) state.sawOtherPanes = true;
      },
      notice: (name, rest) => state.events.notice(name, rest),
      lost: () => state.events.lost(),
    });
    return Object.assign(state, { client });
  }

  #release(pooled: Pooled, { pane }: Pane): void {
    Object.assign(pooled, { events: NO_EVENTS, pane: undefined });
    const room = this.#waitingRoom();
    if (!room || pooled.sawOtherPanes || this.#idle.length >= MAX_IDLE) return void pooled.client.close();
    this.#idle.push(
      this.#move(pooled, [
        setStream(pane, 'pause'),
        ['refresh-client', '-f', 'no-output'],
        ['switch-client', '-t', room],
      ]),
    );
  }

  /** A client that cannot be moved, having died for one, is of no further use. */
  #move(pooled: Pooled, commands: Command[]): Promise<Pooled | undefined> {
    return pooled.client.run(commands, () => pooled).catch(() => void pooled.client.close());
  }
}
