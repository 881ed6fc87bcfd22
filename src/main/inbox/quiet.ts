import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { DoNotDisturb } from '../../shared/inbox.ts';
import { installFile, readTextFile } from '../system/files.ts';
import { Listeners } from '../system/listeners.ts';
import { Alarm } from './alarm.ts';

/** Do not disturb, for all profiles. It is on while its file exists and holds no time that has passed. */
export class Quiet {
  readonly changed = new Listeners();
  readonly #file: string;
  readonly #alarm = new Alarm(() => this.#become(null));
  #current: DoNotDisturb | null = null;

  constructor(home: string) {
    this.#file = join(home, 'do-not-disturb');
    const text = readTextFile(this.#file);
    const until = Number(text) || undefined;
    if (text !== undefined && (until ?? Infinity) > Date.now()) this.#become({ until });
  }

  get current(): DoNotDisturb | null {
    return this.#current;
  }

  set(wanted: DoNotDisturb | null): void {
    if (wanted) installFile(this.#file, `${wanted.until ?? ''}\n`);
    else rmSync(this.#file, { force: true });
    this.#become(wanted);
  }

  #become(state: DoNotDisturb | null): void {
    this.#current = state;
    this.#alarm.set(state?.until);
    this.changed.emit();
  }
}
