import { statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { HomePaths } from '../../client/home.ts';

/** Beside the engine's socket, which is the same for every profile. */
const mark = (paths: HomePaths): string => join(dirname(paths.engineSocket), 'shut-down');

export function noteShutdown(paths: HomePaths): void {
  try {
    writeFileSync(mark(paths), '', { mode: 0o600 });
  } catch {
    // A bad disk must not keep the engine from ending.
  }
}

/** Whether another engine was shut down while this process was starting. A time yet to come is a clock that was set back. */
export function wasShutDownMeanwhile(paths: HomePaths): boolean {
  const at = statSync(mark(paths), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return at > performance.timeOrigin && at <= Date.now();
}
