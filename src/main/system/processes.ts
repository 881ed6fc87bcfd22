import { setTimeout as delay } from 'node:timers/promises';
import type { ProcessInfo, ProcessReader } from './process-info.ts';
import { linuxProcesses } from './processes-linux.ts';
import { macosProcesses } from './processes-macos.ts';

export const processes: ProcessReader = process.platform === 'linux' ? linuxProcesses : macosProcesses;

const POLL_MS = 15;

/** The given processes and all below them. */
export function withDescendants(table: ProcessInfo[], roots: Iterable<number>): Set<number> {
  const children = Map.groupBy(table, ({ parentPid }) => parentPid);
  const found = new Set(roots);
  for (const pid of found) for (const child of children.get(pid) ?? []) found.add(child.pid);
  return found;
}

/** The given processes and all above them. */
export async function withAncestors(pids: number[]): Promise<ProcessInfo[]> {
  const asked = new Set(pids);
  const table: ProcessInfo[] = [];
  for (let next = pids; next.length > 0;) {
    const level = await processes.list(next);
    table.push(...level);
    next = level
      .map(({ parentPid }) => parentPid)
      .filter((pid) => pid > 1 && !asked.has(pid) && asked.add(pid));
  }
  return table;
}

/** A process's pid, its parent's, and so on up. */
export async function lineage(pid: number): Promise<number[]> {
  return (await withAncestors(pid > 1 ? [pid] : [])).map((info) => info.pid);
}

async function stillRunning(targets: ProcessInfo[]): Promise<ProcessInfo[]> {
  const startedAt = new Map(targets.map((target) => [target.pid, target.startedAt]));
  const now = await processes.list([...startedAt.keys()]);
  return now.filter((info) => info.startedAt === startedAt.get(info.pid));
}

/** Signals those of the processes that are still who they were. Resolves to those that outlast the wait. */
export async function signalAndWait(
  targets: ProcessInfo[],
  signals: NodeJS.Signals[],
  waitMs: number,
): Promise<ProcessInfo[]> {
  let left = await stillRunning(targets);
  for (const { pid } of left) {
    try {
      for (const signal of signals) process.kill(pid, signal);
    } catch {
      // It has just ended, or is not ours to signal; the wait below tells which.
    }
  }
  const deadline = performance.now() + waitMs;
  while (left.length > 0 && performance.now() < deadline) {
    await delay(POLL_MS);
    left = await stillRunning(left);
  }
  return left;
}
