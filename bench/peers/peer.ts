import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { createSandbox } from '../../test/rig/sandbox.ts';
import { installProbes, type Probes, TYPING_MS } from '../rig/probes.ts';
import { Product } from '../rig/product.ts';
import { ANSWER_LIMIT_MS, type Program } from '../rig/programs.ts';
import { STALL_MS } from '../rig/report.ts';
import { openWindow, type Window } from '../rig/window.ts';
import { createHooks, type PeerControls, type PeerPage } from './page.ts';

export interface PeerSession {
  program: Program | 'shell';
  title: string;
  path: string;
}

export interface PeerPlace {
  /** The built copy. */
  copy: string;
  programs: string;
  desktopEnv: Record<string, string>;
}

/** The job's result, or else what `late` gives after `limitMs`. */
async function within<Value>(limitMs: number, job: Promise<Value>, late: () => Value): Promise<Value> {
  const timer = new AbortController();
  return Promise.race([job, sleep(limitMs, undefined, timer).then(late)]).finally(() => timer.abort());
}

export const orStall = (job: Promise<number>): Promise<number> => within(STALL_MS, job, () => Infinity);

/** Another product, which keeps an xterm.js terminal for each session and starts sessions from its window. */
export abstract class Peer extends Product {
  readonly sandbox = createSandbox();
  protected readonly place: PeerPlace;
  readonly #sessions: PeerSession[] = [];
  #running = 0;

  constructor(place: PeerPlace) {
    super();
    this.place = place;
  }

  /** Opens the window with `openApp`. */
  protected abstract launch(sessions: PeerSession[]): Promise<Window>;
  /** Runs in the page. */
  protected abstract readonly createPage: () => Promise<PeerPage>;

  protected openApp(entry: string, env: Record<string, string> = {}): Promise<Window> {
    const marker = join(import.meta.dirname, 'mark-usable.cjs');
    return openWindow(entry, { ...this.sandbox.env, ...this.place.desktopEnv, ...env }, ['-r', marker]);
  }

  async start(program: Program | 'shell', title: string, place?: { path: string }): Promise<void> {
    const path = place?.path ?? join(this.sandbox.home, title);
    mkdirSync(path, { recursive: true });
    this.#sessions.push({ program, title, path });
  }

  /** Leaves the first session in view. The others' programs start once they are hidden, as Muster's do. */
  async open(): Promise<Window> {
    this.window = await this.launch(this.#sessions);
    await installProbes(this.page, `(${this.createPage})().then(${createHooks})`);
    const fresh = this.#sessions.slice(this.keepsSessions ? this.#running : 0);
    this.#running = this.#sessions.length;
    for (const { title, path } of fresh) await this.#control('addShell', title, path);
    if ((await this.probe('switchMs', this.#sessions[0]!.title, '')) === Infinity)
      throw new Error('The window does not answer.');
    for (const { program, title } of fresh) {
      if (program === 'shell') continue;
      await this.enter(title, `exec ${join(this.place.programs, program)} ${title}`, `${title}-ready`);
    }
    return this.window;
  }

  enter(title: string, line: string, answer: string): Promise<void> {
    return this.#control('enter', title, line, answer);
  }

  /** A stall gives an infinite time. */
  override probe<Name extends keyof Probes>(
    name: Name,
    ...args: Parameters<Probes[Name]>
  ): ReturnType<Probes[Name]> {
    const job: Promise<unknown> = super.probe(name, ...args);
    return (
      name === 'echoMs'
        ? within(TYPING_MS + STALL_MS, job, () => [Infinity])
        : orStall(job as Promise<number>)
    ) as ReturnType<Probes[Name]>;
  }

  async stop(): Promise<void> {
    await this.quit();
    await this.sandbox.dispose();
  }

  #control<Name extends keyof PeerControls>(
    name: Name,
    ...args: Parameters<PeerControls[Name]>
  ): Promise<void> {
    const call = `peer.${name}(...${JSON.stringify(args)})`;
    return within(ANSWER_LIMIT_MS, this.page.evaluate<void>(call), () => {
      throw new Error(`${call} took over ${ANSWER_LIMIT_MS / 1000} s.`);
    });
  }
}
