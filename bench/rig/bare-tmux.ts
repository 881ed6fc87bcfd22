import { execFile } from 'node:child_process';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import which from 'which';
import { ControlClient } from '../../src/main/terminals/tmux/control-client.ts';
import { until } from '../../test/rig/desktop.ts';
import type { Program } from './programs.ts';
import { repeat } from './report.ts';
import { processesOf } from './usage.ts';

/** About what fits in Muster's window. */
const SIZE = ['-x', '145', '-y', '47'];
const FRAME_MS = 1000 / 60;

/** tmux by itself: the floor of the terminal rows. */
export class BareTmux {
  readonly #programs: string;
  readonly #folder: string;
  readonly #address: { executable: string; socket: string };

  constructor(programs: string) {
    this.#programs = programs;
    this.#folder = mkdtempSync(join(programs, 'tmux-'));
    this.#address = { executable: which.sync('tmux'), socket: join(this.#folder, 'socket') };
    writeFileSync(
      join(this.#folder, 'conf'),
      'set -g history-limit 10000\nset -g status off\nset -g automatic-rename off\n',
    );
  }

  async run(...args: string[]): Promise<string> {
    const flags = ['-u', '-S', this.#address.socket, '-f', join(this.#folder, 'conf')];
    const env = { PATH: '/usr/bin:/bin' };
    return (await promisify(execFile)(this.#address.executable, [...flags, ...args], { env })).stdout;
  }

  async start(program: Program, name: string): Promise<void> {
    await this.run('new-session', '-d', '-s', name, ...SIZE, join(this.#programs, program), name);
    await until(name, async () =>
      (await this.run('capture-pane', '-p', '-t', `=${name}:`)).includes('-ready'),
    );
  }

  processes(): number[] {
    return processesOf(undefined, this.#address.socket);
  }

  /** Timed inside the pane, with no client. */
  async floodMs(): Promise<number> {
    const script = `start=$(date +%s%N); cat ${this.#programs}/flood; echo "took $(($(date +%s%N) - start))"; tmux wait-for -S over; exec cat`;
    await this.run('new-session', '-d', '-s', 'flood', ...SIZE, script, ';', 'wait-for', 'over');
    const took = await until('the time', async () =>
      /took (\d+)/.exec(await this.run('capture-pane', '-p', '-t', '=flood:')),
    );
    await this.run('kill-session', '-t', '=flood:');
    return Number(took[1]) / 1e6;
  }

  /** From a key sent by a control client to its echo. */
  async echoMs(name: string, count: number, gapMs: number): Promise<number[]> {
    let onOutput = (): void => {};
    const client = await this.#attach(name, () => onOutput());
    const times = await repeat(count, async () => {
      await sleep(gapMs);
      const start = performance.now();
      client.send([['send-keys', '-H', '61']]);
      await new Promise<void>((resolve) => (onOutput = resolve));
      return performance.now() - start;
    });
    await client.close();
    return times;
  }

  /** Attaching, capturing the screen, and one frame. */
  async switchMs(name: string): Promise<number> {
    const start = performance.now();
    const client = await this.#attach(name, () => {});
    const took = await client.run([['capture-pane', '-p', '-e']], () => performance.now() - start);
    await client.close();
    return took + FRAME_MS;
  }

  async stop(): Promise<void> {
    if (this.processes().length > 0) await this.run('kill-server');
    await until('tmux to end', () => this.processes().length === 0);
  }

  #attach(name: string, output: () => void): Promise<ControlClient> {
    return ControlClient.attach(this.#address, ['attach', '-t', `=${name}:`], {
      output,
      notice() {},
      lost() {},
    });
  }
}
