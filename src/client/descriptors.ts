import type { IOType } from 'node:child_process';
import { openSync, readdirSync, readFileSync } from 'node:fs';

type Stream = IOType | number;

const O_CLOEXEC = 0o2000000;
let nothing: number | undefined;

function isInherited(descriptor: string): boolean {
  try {
    const flags = /^flags:\s*(\d+)/m.exec(readFileSync(`/proc/self/fdinfo/${descriptor}`, 'utf8'))?.[1];
    return (Number.parseInt(flags ?? '0', 8) & O_CLOEXEC) === 0;
  } catch {
    // It has been closed since it was listed.
    return false;
  }
}

/**
 * The `stdio` for a child that may outlive the app. On Linux it would inherit Chromium's sockets and shared memory, and
 * so keep the window's processes alive after a crash. Node cannot close them for a child, but can put /dev/null there.
 */
export function onlyStreams(...streams: [Stream, Stream, Stream]): Stream[] {
  if (process.platform !== 'linux') return streams;
  nothing ??= openSync('/dev/null', 'r');
  const stdio: Stream[] = streams;
  for (const descriptor of readdirSync('/proc/self/fd').filter(isInherited))
    stdio[Number(descriptor)] ??= nothing;
  return Array.from(stdio, (stream) => stream ?? 'ignore');
}
