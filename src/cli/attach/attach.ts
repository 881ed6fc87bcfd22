import { spawnSync } from 'node:child_process';
import { constants } from 'node:os';
import type { Call, Input } from '../../shared/contract.ts';
import { MusterError } from '../../shared/errors.ts';
import type { Session } from '../../shared/session.ts';
import { MAX_SIZE, MIN_SIZE, type PortSize } from '../../shared/terminal-port.ts';
import { KeyReader } from './keys.ts';
import { ENTER, LEAVE, ScreenWriter } from './screen.ts';

const SIGNALS = ['SIGHUP', 'SIGINT', 'SIGQUIT', 'SIGTERM'] as const;

export type Parting = 'detached' | 'ended';

function size(): PortSize {
  const fit = (side: keyof PortSize, cells: number): number =>
    Math.min(Math.max(cells, MIN_SIZE[side]), MAX_SIZE[side]);
  return { cols: fit('cols', process.stdout.columns || 80), rows: fit('rows', process.stdout.rows || 24) };
}

/** Writing to a terminal blocks, so a slow one holds up the next read, and the engine repaints in place of a backlog. */
const draw = (text: string): void => void process.stdout.write(text, 'latin1');

/** Returns the function that gives the terminal back. That also happens however the process ends. */
function borrowTerminal(): () => void {
  const { stdin, stdout } = process;
  const onSignal = (signal: (typeof SIGNALS)[number]): never => process.exit(128 + constants.signals[signal]);
  function restore(): void {
    process.off('exit', restore);
    for (const signal of SIGNALS) process.off(signal, onSignal);
    draw(LEAVE);
    stdin.setRawMode(false).pause();
  }
  process.on('exit', restore);
  for (const signal of SIGNALS) process.on(signal, onSignal);
  // The terminal itself may be gone.
  for (const stream of [stdin, stdout]) stream.on('error', () => {});
  stdin.setRawMode(true);
  // Node's raw mode still turns a line feed into a new line, which full-screen programs do not expect.
  spawnSync('/bin/stty', ['-opost'], { stdio: ['inherit', 'ignore', 'ignore'] });
  draw(ENTER);
  return restore;
}

/** Resolves when the user detaches. */
function passInput(call: Call, signal: AbortSignal): Promise<Parting> {
  const reader = new KeyReader();
  return new Promise((resolve, reject) => {
    const send = (input: Input<'viewer.send'>): void => void call('viewer.send', input).catch(reject);
    const onResize = (): void => send({ size: size() });
    function onData(chunk: Buffer): void {
      for (const typed of reader.read(chunk.toString('latin1'))) {
        if ('keys' in typed) send({ base64: btoa(typed.keys) });
        else if ('paste' in typed) send({ paste: Buffer.from(typed.paste, 'latin1').toString() });
        // Keys that came with it go first.
        else setImmediate(resolve, 'detached');
      }
    }
    process.stdin.on('data', onData).once('end', () => resolve('detached'));
    process.stdout.on('resize', onResize);
    signal.addEventListener('abort', () => {
      process.stdin.off('data', onData);
      process.stdout.off('resize', onResize);
    });
  });
}

/** Resolves when the session has ended. A new engine, or a restart of the session, only needs a new viewer. */
async function passOutput(call: Call, session: string, signal: AbortSignal): Promise<Parting> {
  const screen = new ScreenWriter();
  while (!signal.aborted) {
    const drawings = await call('viewer.read', {});
    for (const { type, base64 } of signal.aborted ? [] : (drawings ?? [])) draw(screen[type](atob(base64)));
    if (drawings && !screen.needsPaint) continue;
    screen.needsPaint = false;
    try {
      await call('viewer.open', { session, size: size() });
    } catch (error) {
      if (error instanceof MusterError && ['SESSION_ENDED', 'NOT_FOUND'].includes(error.code)) break;
      throw error;
    }
  }
  return 'ended';
}

/** Shows a session in the user's terminal until they press Ctrl+Q or it ends. */
export async function attachTerminal(
  call: Call,
  name: string,
): Promise<{ session: Session; parting: Parting }> {
  const session = await call('viewer.open', { session: name, size: size() });
  const restore = borrowTerminal();
  const over = new AbortController();
  try {
    const parting = await Promise.race([
      passInput(call, over.signal),
      passOutput(call, session.id, over.signal),
    ]);
    return { session, parting };
  } finally {
    over.abort();
    restore();
  }
}
