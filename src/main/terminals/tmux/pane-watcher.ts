import { onlyGlance, SCREEN_INTERVAL_MS, untilNextGlance } from '../observing.ts';
import { scanOutput } from '../output-scan.ts';
import type { Observer } from '../terminal-host.ts';
import { type Command, notePasteMode, parseScreen, readScreen, setStream } from './commands.ts';
import type { Connection } from './server.ts';

const BRACKETED_PASTE_ON = /\x1b\[\?(\d+;)*2004(;\d+)*h/;
const TAIL_CHARS = 32;
const STREAMED = ['onProgramStatus', 'onTitle', 'followsPasteMode'] as const;

interface Watch {
  observers: Set<Observer>;
  scan(output: Buffer): void;
  early?: string[];
  lastScreen?: string;
  /** The end of the output so far, until the program has asked for bracketed paste. */
  tail?: string;
}

/** Brings a pane's window into the command client's session, the only one whose output that client gets. */
export function linkWindow(target: string, { session }: Connection): Command {
  return ['link-window', '-d', '-s', target, '-t', session];
}

/**
 * Follows panes through the command client. A quiet pane streams, which is free. Its first output pauses
 * the stream, and from then on its screen is read on a shared tick until it stops changing.
 * Only a pane whose status sequences, titles or paste mode are wanted streams all the time.
 */
export class PaneWatcher {
  readonly #watches = new Map<string, Watch>();
  readonly #linked = new Set<string>();
  readonly #paused = new Set<string>();
  readonly #changing = new Set<string>();
  /** As `#changing`, for the panes that are only glanced at. */
  readonly #changingSlowly = new Set<string>();
  readonly #ticks = new Map<Set<string>, NodeJS.Timeout>();
  #connection?: Connection;

  /** Pane ids start again with each server, so a pane that is gone must be forgotten before this is called. */
  use(connection: Connection | undefined): void {
    this.#connection = connection;
    for (const panes of [this.#linked, this.#paused, this.#changing, this.#changingSlowly]) panes.clear();
    for (const pane of this.#watches.keys()) this.#follow(pane);
  }

  /** For a pane that was linked as it was made. Its status sequences are kept until the returned function is called. */
  adopt(pane: string): () => void {
    this.#linked.add(pane);
    const watch = this.#watchOf(pane);
    watch.early = [];
    return () => delete watch.early;
  }

  observe(pane: string, observer: Observer): () => void {
    const watch = this.#watchOf(pane);
    watch.observers.add(observer);
    delete watch.lastScreen;
    if (observer.onProgramStatus) for (const payload of watch.early ?? []) observer.onProgramStatus(payload);
    this.#follow(pane);
    return () => void watch.observers.delete(observer);
  }

  forget(pane: string): void {
    for (const panes of [this.#watches, this.#linked, this.#paused, this.#changing, this.#changingSlowly])
      panes.delete(pane);
  }

  onOutput(pane: string, output: Buffer): void {
    const watch = this.#watches.get(pane);
    if (watch?.tail !== undefined) {
      const text = watch.tail + output.toString('latin1');
      watch.tail = BRACKETED_PASTE_ON.test(text) ? undefined : text.slice(-TAIL_CHARS);
      if (watch.tail === undefined) this.#connection?.client.send([notePasteMode(pane)]);
    }
    if (watch && (watch.early || STREAMED.some((event) => this.#wants(pane, event)))) watch.scan(output);
    else if (!this.#paused.has(pane)) {
      this.#paused.add(pane);
      this.#connection?.client.send([setStream(pane, 'pause')]);
    }
    this.markChanged(pane);
  }

  /** tmux has paused the pane itself, as the engine fell seconds behind. */
  onPause(pane: string): void {
    this.#follow(pane);
  }

  markChanged(pane: string): void {
    if (!this.#wants(pane, 'onScreen')) return;
    const isSlow = onlyGlance(this.#watchOf(pane).observers);
    const due = (isSlow ? this.#changingSlowly : this.#changing).add(pane);
    if (this.#ticks.has(due)) return;
    const delay = isSlow ? untilNextGlance() : SCREEN_INTERVAL_MS;
    this.#ticks.set(due, setTimeout(() => this.#readAll(due), delay).unref());
  }

  #watchOf(pane: string): Watch {
    const watch: Watch = this.#watches.get(pane) ?? {
      observers: new Set(),
      tail: '',
      scan: scanOutput((kind, payload) => {
        if (kind === 'status') watch.early?.push(payload);
        for (const observer of watch.observers)
          observer[kind === 'title' ? 'onTitle' : 'onProgramStatus']?.(payload);
      }),
    };
    this.#watches.set(pane, watch);
    return watch;
  }

  #wants(pane: string, event: keyof Observer): boolean {
    return [...(this.#watches.get(pane)?.observers ?? [])].some((observer) => observer[event]);
  }

  /** Streams the pane again, and reads the screen at that same moment so that no change falls in between. */
  #follow(pane: string): void {
    if (!this.#connection || !this.#watches.get(pane)?.observers.size) return;
    const link = this.#linked.has(pane) ? [] : [linkWindow(pane, this.#connection)];
    this.#linked.add(pane);
    this.#paused.delete(pane);
    this.#read(pane, [...link, setStream(pane, 'continue')]);
  }

  #readAll(due: Set<string>): void {
    this.#ticks.delete(due);
    const panes = [...due];
    due.clear();
    this.#connection?.client.batch(() => panes.forEach((pane) => this.#read(pane, [])));
  }

  #read(pane: string, before: Command[]): void {
    const observers = [...(this.#watches.get(pane)?.observers ?? [])];
    const withUnwrapped = observers.some(({ needsUnwrapped }) => needsUnwrapped);
    this.#connection?.client.send([...before, ...readScreen(pane, withUnwrapped)], (replies) => {
      const watch = this.#watches.get(pane);
      // The pane or the connection is gone, and the host deals with both.
      if (replies instanceof Error || !watch) return;
      const screen = parseScreen(replies.slice(before.length));
      const text = JSON.stringify(screen);
      const changed = text !== watch.lastScreen;
      watch.lastScreen = text;
      if (this.#paused.has(pane)) {
        if (changed) this.markChanged(pane);
        else this.#follow(pane);
      }
      if (changed) for (const observer of watch.observers) observer.onScreen?.(screen);
    });
  }
}
