import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'playwright-core';
import type { Sandbox } from '../../test/rig/sandbox.ts';
import type { Probes } from './probes.ts';
import type { Program } from './programs.ts';
import { countCpu } from './usage.ts';
import type { Window } from './window.ts';

/** Time for the history to be painted and the layout to be saved. */
const SETTLE_MS = 1000;

/** What a workload needs of Muster or of a peer, on a scratch home. */
export abstract class Product {
  abstract readonly sandbox: Sandbox;
  /** Whether sessions run on once the window has gone. */
  readonly keepsSessions: boolean = true;
  protected window?: Window;

  /** Adds a session, whose program runs by the time `open` returns. */
  abstract start(program: Program | 'shell', title: string, place?: { path: string }): Promise<void>;
  abstract open(): Promise<Window>;
  /** Types a line into a session that need not be in view, and waits until the session prints `answer`. */
  abstract enter(title: string, line: string, answer: string): Promise<void>;
  /** Its own processes, without the programs in its terminals. */
  abstract processes(): number[];
  abstract stop(): Promise<void>;

  get page(): Page {
    return this.window!.page;
  }

  /** Returns how long the switch took. */
  async show(title: string, text = `${title}-ready`): Promise<number> {
    const cpu = countCpu(this.processes());
    const took = await this.probe('switchMs', title, text);
    cpu();
    await this.settle();
    return took;
  }

  settle(): Promise<void> {
    return sleep(SETTLE_MS);
  }

  probe<Name extends keyof Probes>(name: Name, ...args: Parameters<Probes[Name]>): ReturnType<Probes[Name]> {
    return this.page.evaluate(`probes.${name}(...${JSON.stringify(args)})`) as ReturnType<Probes[Name]>;
  }

  async quit(): Promise<void> {
    await this.window?.quit();
    this.window = undefined;
  }
}

/** A product that works with git. Each time runs from a click to the frame that shows the result. */
export interface GitProduct extends Product {
  /** Until a shell's prompt in a new worktree. The form is filled in beforehand. */
  newWorktreeMs(repository: string, branch: string): Promise<number>;
  /** Until `word`, in the diff of the one changed file of the session in view. Closes the diff afterwards. */
  openDiffMs(file: string, word: string): Promise<number>;
}

export function hasGit(product: Product): product is GitProduct {
  return 'newWorktreeMs' in product;
}
