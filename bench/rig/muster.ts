import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Input } from '../../src/shared/contract.ts';
import { until } from '../../test/rig/desktop.ts';
import { createSandbox, type Sandbox } from '../../test/rig/sandbox.ts';
import { installProbes, type Probes } from './probes.ts';
import type { Program } from './programs.ts';
import { countCpu, processesOf } from './usage.ts';
import { openWindow, type Window } from './window.ts';

const APP = join(import.meta.dirname, '..', '..');
/** Time for the history to be painted and the layout to be saved. */
const SETTLE_MS = 1000;

/** The built app, on a scratch home. */
export class Muster {
  readonly sandbox: Sandbox;
  readonly #programs: string;
  readonly #env: Record<string, string>;
  #window?: Window;

  constructor(host: string, programs: string, desktopEnv: Record<string, string>) {
    this.sandbox = createSandbox({ config: `[terminal]\nhost = "${host}"\n` });
    this.#programs = programs;
    this.#env = { ...this.sandbox.env, ...desktopEnv };
    const folder = join(this.sandbox.paths.root, 'desktop');
    mkdirSync(folder);
    writeFileSync(join(folder, 'window.json'), JSON.stringify({ width: 1440, height: 900 }));
  }

  extra(e) {
    Object.assign(this.#env, e);
  } /*MK*/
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

  /** Types a line into a session that need not be in view. */
  async enter(session: string, line: string): Promise<void> {
    await this.sandbox.call('session.press', { session, keys: [`${line}\r`] });
  }

  async open(): Promise<Window> {
    this.#window = await openWindow(APP, this.#env);
    await this.#window.page.getByRole('treeitem').first().waitFor();
    await this.#window.page.evaluate(installProbes);
    return this.#window;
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
    return this.#window!.page.evaluate(`probes.${name}(...${JSON.stringify(args)})`) as ReturnType<
      Probes[Name]
    >;
  }

  /** The app, and tmux or the pty host. */
  processes(): number[] {
    return processesOf(this.#window?.pid, this.sandbox.paths.root);
  }

  /** As after Quit, the sessions run on, and so does an engine without a window. */
  async quit(): Promise<void> {
    await this.#window?.quit();
    this.#window = undefined;
    await this.sandbox.json('status');
  }

  async stop(): Promise<void> {
    await this.quit();
    await this.sandbox.dispose();
  }
}
