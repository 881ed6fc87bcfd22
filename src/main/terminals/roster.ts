import { messageOf } from '../../shared/errors.ts';
import type { TerminalExit, TerminalInfo } from './terminal-host.ts';

const RETRY_MS = 1000;

interface RosterOwner<Entry> {
  /** Asks the host, and reconciles the roster with the answer. */
  list(): Promise<unknown>;
  warn(message: string): void;
  onGone(entry: Entry): void;
}

/** The terminals that a host is known to have. It reports each one's end once, and only on the host's own word. */
export class Roster<Entry extends TerminalInfo> {
  readonly #owner: RosterOwner<Entry>;
  readonly #entries = new Map<string, Entry>();
  readonly #exitListeners: ((id: string, exit: TerminalExit) => void)[] = [];
  #recheck?: NodeJS.Timeout;
  #closed = false;

  constructor(owner: RosterOwner<Entry>) {
    this.#owner = owner;
  }

  get(id: string): Entry | undefined {
    return this.#entries.get(id);
  }

  all(): Entry[] {
    return [...this.#entries.values()];
  }

  infos(): TerminalInfo[] {
    return this.all().map(({ id, pid, exit }) => (exit ? { id, pid, exit } : { id, pid }));
  }

  onExit(listener: (id: string, exit: TerminalExit) => void): void {
    this.#exitListeners.push(listener);
  }

  add(entry: Entry): void {
    this.#entries.set(entry.id, entry);
  }

  remove(id: string): void {
    const entry = this.#entries.get(id);
    this.#entries.delete(id);
    if (entry) this.#owner.onGone(entry);
  }

  end(id: string, exit: TerminalExit): void {
    const entry = this.#entries.get(id);
    if (!entry || entry.exit) return;
    entry.exit = exit;
    this.#announce(id, exit);
  }

  /** `listed` is all that the host has, among the entries that `covers` picks. */
  reconcile(listed: Entry[], covers: (entry: Entry) => boolean = () => true): void {
    const ids = new Set(listed.map(({ id }) => id));
    for (const entry of this.all()) {
      if (ids.has(entry.id) || !covers(entry)) continue;
      this.remove(entry.id);
      if (!entry.exit) this.#announce(entry.id, { lost: true });
    }
    for (const entry of listed) {
      if (!this.#entries.has(entry.id)) this.add(entry);
      else if (entry.exit) this.end(entry.id, entry.exit);
    }
  }

  /** Asks the host soon, and again until it answers. */
  recheck(delayMs = 0): void {
    if (this.#closed || this.#recheck) return;
    this.#recheck = setTimeout(() => {
      this.#recheck = undefined;
      this.#owner.list().catch((error) => {
        if (!this.#closed) this.#owner.warn(`Cannot ask the host about its terminals: ${messageOf(error)}`);
        this.recheck(RETRY_MS);
      });
    }, delayMs);
  }

  close(): void {
    this.#closed = true;
    clearTimeout(this.#recheck);
  }

  #announce(id: string, exit: TerminalExit): void {
    for (const listener of this.#exitListeners) listener(id, exit);
  }
}
