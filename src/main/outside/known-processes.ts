import { shell } from '../agents/shell/shell.ts';
import type { Monitor } from '../sessions/monitor.ts';
import { processes } from '../system/processes.ts';

/** What runs a terminal's program, and so lives as long as that does. */
const runners = new WeakMap<Monitor, number>();

export const isManagedAgent = ({ adapter, launch }: Monitor): boolean => adapter !== shell && !launch.guest;

export const pidsOf = (monitors: Monitor[]): number[] => monitors.flatMap(({ pid }) => pid ?? []);

/** The user's processes, less those that the sessions account for. So a look for agents costs no more with many sessions. */
export async function unknownPids(monitors: Monitor[]): Promise<number[]> {
  const unseen = new Map(monitors.filter((one) => !runners.has(one)).map((one) => [one.pid, one]));
  for (const { pid, parentPid } of await processes.list(pidsOf([...unseen.values()])))
    runners.set(unseen.get(pid) as Monitor, parentPid);
  const known = new Set(pidsOf(monitors.filter(isManagedAgent)));
  for (const monitor of monitors) known.add(runners.get(monitor) ?? 0);
  return processes.pidsBut(known);
}
