import { constants, writeFile } from 'node:fs/promises';
import { processes } from '../system/processes.ts';
import { foregroundOf } from './foreground.ts';

const MOUSE_REPORT = /^\x1b\[(<\d+;\d+;\d+[Mm]$|M)/;
/** A shell with no script or command to run. */
const INTERACTIVE_SHELL = /^(\S*\/|-)?(ba|da|k|z|fi)?sh( --?[a-z-]+)*$/;
const TERMINAL_DEVICE = /^\/dev\/(pts\/|ttys)\d+$/;
/** Turns off mouse and focus reports, and shows the cursor. */
const QUIET = '\x1b[?1000l\x1b[?1002l\x1b[?1003l\x1b[?1006l\x1b[?1004l\x1b[?25h';
/** While the pointer moves over a program, who has the terminal is looked up this often. */
const RECHECK_MS = 250;

/** The shell that waits at its prompt, if one does. A picker that it runs from a key shares its process group. */
async function shellAtPrompt(pid: number | undefined): Promise<number | undefined> {
  const leader = await foregroundOf(pid);
  if (!leader) return undefined;
  const words = (await processes.commandLines([leader])).get(leader) ?? [];
  if (!INTERACTIVE_SHELL.test(words.join(' '))) return undefined;
  const group = (await processes.list()).filter(({ groupId }) => groupId === leader);
  return group.length === 1 ? leader : undefined;
}

/** Written as output, so that the host and every viewer learn of it. */
async function stopReports(shell: number): Promise<void> {
  const device = (await processes.openFiles(shell)).find((file) => TERMINAL_DEVICE.test(file));
  const flag = constants.O_WRONLY | constants.O_NOCTTY | constants.O_NONBLOCK;
  // The next report tries again.
  if (device) await writeFile(device, QUIET, { flag }).catch(() => {});
}

/** A program that is killed leaves mouse reports on, and the shell that started it would take them for typing. */
export class StrayMouseFilter {
  readonly #pid: () => number | undefined;
  #queue = Promise.resolve();
  #waiting = 0;
  #checkedAt = -Infinity;
  #isStray = false;

  constructor(pid: () => number | undefined) {
    this.#pid = pid;
  }

  /** Calls `send`, in the order of the input, unless the input is a mouse report that nobody wants. */
  pass(input: string, send: () => void): void {
    const isMouse = MOUSE_REPORT.test(input);
    if (!isMouse) this.#checkedAt = -Infinity;
    if (!isMouse && this.#waiting === 0) return send();
    this.#waiting++;
    this.#queue = this.#queue.then(async () => {
      const isDropped = isMouse && (await this.#check().catch(() => false));
      this.#waiting--;
      if (!isDropped) send();
    });
  }

  async #check(): Promise<boolean> {
    if (performance.now() - this.#checkedAt < RECHECK_MS) return this.#isStray;
    const shell = await shellAtPrompt(this.#pid());
    this.#isStray = shell !== undefined;
    this.#checkedAt = performance.now();
    if (shell) await stopReports(shell);
    return this.#isStray;
  }
}
