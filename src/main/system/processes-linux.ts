import { closeSync, openSync, readdirSync, readFileSync, readSync, statSync } from 'node:fs';
import { readdir, readlink } from 'node:fs/promises';
import type { ProcessInfo, ProcessReader } from './process-info.ts';

const MS_PER_CLOCK_TICK = 10;

const scratch = Buffer.allocUnsafe(4096);

// /proc is memory, so synchronous reads are many times faster here than a trip through the thread pool.
function read(pid: number | '.', name: string): string {
  let file: number | undefined;
  try {
    file = openSync(`/proc/${pid}/${name}`, 'r');
    // Most fit, and then need no further read to find their end.
    const size = readSync(file, scratch);
    if (size < scratch.length) return scratch.toString('utf8', 0, size);
    return Buffer.concat([scratch, readFileSync(file)]).toString();
  } catch {
    return '';
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

let bootedAt: number | undefined;

function info(pid: number): ProcessInfo[] {
  const stat = read(pid, 'stat');
  // The name before these fields may itself hold spaces and brackets.
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  if (!stat || fields[0] === 'Z' || fields[0] === 'X') return [];
  bootedAt ??= Number(/^btime (\d+)/m.exec(read('.', 'stat'))?.[1]) * 1000;
  return [
    {
      pid,
      parentPid: Number(fields[1]),
      groupId: Number(fields[2]),
      foregroundGroupId: Number(fields[5]),
      startedAt: bootedAt + Number(fields[19]) * MS_PER_CLOCK_TICK,
    },
  ];
}

function ownPids(known?: Set<number>): number[] {
  const uid = process.getuid?.();
  return readdirSync('/proc')
    .map(Number)
    .filter(
      (pid) => pid && !known?.has(pid) && statSync(`/proc/${pid}`, { throwIfNoEntry: false })?.uid === uid,
    );
}

export const linuxProcesses: ProcessReader = {
  list: async (pids = ownPids()) => pids.flatMap(info),
  pidsBut: async (known) => ownPids(known),
  async variable(pids, name) {
    const pattern = new RegExp(`(?:^|\0)${name}=([^\0]*)`);
    return new Map(
      pids.flatMap((pid) => {
        const value = pattern.exec(read(pid, 'environ'))?.[1];
        return value === undefined ? [] : [[pid, value]];
      }),
    );
  },
  environment: async (pid) =>
    Object.fromEntries(
      [...read(pid, 'environ').matchAll(/([^=\0]+)=([^\0]*)/g)].map(([, name, value]) => [name, value]),
    ),
  commandLines: async (pids) =>
    new Map(pids.map((pid) => [pid, read(pid, 'cmdline').replace(/\0+$/, '').split('\0')])),
  async openFiles(pid) {
    const descriptors = await readdir(`/proc/${pid}/fd`).catch(() => []);
    const targets = descriptors.map((descriptor) =>
      readlink(`/proc/${pid}/fd/${descriptor}`).catch(() => ''),
    );
    return (await Promise.all(targets)).filter((target) => target.startsWith('/'));
  },
  folder: (pid) => readlink(`/proc/${pid}/cwd`).catch(() => undefined),
};
