import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { MUSTER, type Sandbox } from '../rig/sandbox.ts';

/** Runs `muster agent watch` until it ends, or the test does. */
export function watch(sandbox: Sandbox, ...args: string[]) {
  const child = spawn(join(sandbox.bin, 'node'), [MUSTER, 'agent', 'watch', ...args], { env: sandbox.env });
  const exited = once(child, 'close').then(([code]) => code);
  onTestFinished(() => void child.kill());
  let text = '';
  child.stdout.setEncoding('utf8').on('data', (chunk) => (text += chunk));
  return {
    exited,
    text: () => text,
    objects: () => text.split('\n').flatMap((line) => (line ? JSON.parse(line) : [])),
    until: (part: string) => expect.poll(() => text).toContain(part),
    stopReading: () => child.stdout.destroy(),
  };
}
