import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Input } from '../../src/shared/contract.ts';
import { until } from '../../test/rig/desktop.ts';
import { createSandbox, type Sandbox } from '../../test/rig/sandbox.ts';
import { clickMs, type Hooks, installProbes } from './probes.ts';
import { type GitProduct, Product } from './product.ts';
import { ANSWER_LIMIT_MS, type Program } from './programs.ts';
import { processesOf } from './usage.ts';
import { openWindow, type Window, WINDOW_SIZE } from './window.ts';

const APP = join(import.meta.dirname, '..', '..');

/** Runs in the page. */
function createHooks(): Hooks {
  const waiting = new Map<string, () => void>();
  const message = (type: string): Promise<void> => new Promise((resolve) => waiting.set(type, resolve));
  window.MessageChannel = class extends MessageChannel {
    constructor() {
      super();
      // After the app's own listener, which has then handled the message.
      queueMicrotask(() => this.port1.addEventListener('message', ({ data }) => waiting.get(data?.type)?.()));
    }
  };
  return {
    row: async (title) => document.querySelector(`[role=treeitem][aria-label="${title}"]`)!,
    selected: () => message('paint'),
    pane: () => document.body,
    output: () => message('output'),
  };
}

/** The built app. */
export class Muster extends Product implements GitProduct {
  readonly sandbox: Sandbox;
  readonly #programs: string;
  readonly #env: Record<string, string>;

  constructor(host: string, programs: string, desktopEnv: Record<string, string>) {
    super();
    this.sandbox = createSandbox({ config: `[terminal]\nhost = "${host}"\n` });
    this.#programs = programs;
    this.#env = { ...this.sandbox.env, ...desktopEnv };
    const folder = join(this.sandbox.paths.root, 'desktop');
    mkdirSync(folder);
    writeFileSync(join(folder, 'window.json'), JSON.stringify(WINDOW_SIZE));
  }

  /** Adds lines to config.toml. */
  configure(toml: string): void {
    appendFileSync(this.sandbox.paths.config, toml);
  }

  async start(program: Program | 'shell', title: string, place?: Input<'session.add'>): Promise<void> {
    const command = program === 'shell' ? program : `${join(this.#programs, program)} ${title}`;
    await this.sandbox.call('session.add', {
      title,
      command,
      path: this.sandbox.home,
      ...place,
      start: true,
    });
    const sign = program === 'shell' ? '~' : `${title}-ready`;
    await until(sign, async () => (await this.text(title)).includes(sign));
  }

  async text(session: string): Promise<string> {
    return (await this.sandbox.call('session.paneText', { session })).text;
  }

  async enter(session: string, line: string, answer: string): Promise<void> {
    await this.sandbox.call('session.press', { session, keys: [`${line}\r`] });
    const deadline = Date.now() + ANSWER_LIMIT_MS;
    while (!(await this.text(session)).includes(answer)) {
      if (Date.now() > deadline) throw new Error(`${session} did not print "${answer}".`);
      await sleep(500);
    }
  }

  async open(): Promise<Window> {
    this.window = await openWindow(APP, this.#env);
    await this.page.getByRole('treeitem').first().waitFor();
    await installProbes(this.page, `(${createHooks})()`);
    return this.window;
  }

  async newWorktreeMs(repository: string, branch: string): Promise<number> {
    const { page } = this;
    await page.getByRole('button', { name: 'New session' }).first().click();
    const dialog = page.getByRole('dialog', { name: 'New session' });
    await dialog.getByRole('radio', { name: 'Shell' }).check();
    await dialog.getByLabel('Folder').fill(repository);
    await dialog.getByLabel('Title').fill(branch);
    await dialog.getByLabel('Own worktree').check();
    await this.settle();
    return clickMs(dialog.getByRole('button', { name: 'Start session' }), '.xterm-rows', branch);
  }

  async openDiffMs(_file: string, word: string): Promise<number> {
    const { page } = this;
    const took = await clickMs(page.getByRole('button', { name: 'Changes', exact: true }), '.diff', word);
    await page.getByRole('button', { name: 'Close changes' }).click();
    return took;
  }

  /** The app, and tmux or the pty host. */
  processes(): number[] {
    return processesOf(this.window?.pid, this.sandbox.paths.root);
  }

  /** As after Quit, the sessions run on, and so does an engine without a window. */
  override async quit(): Promise<void> {
    await super.quit();
    await this.sandbox.json('status');
  }

  async stop(): Promise<void> {
    await this.quit();
    await this.sandbox.dispose();
  }
}
