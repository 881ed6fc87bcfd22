import type { Caller } from '../../shared/wire.ts';
import { lineage } from '../system/processes.ts';
import type { Lifecycle } from './lifecycle.ts';
import type { Monitor } from './monitor.ts';

/** The running session that a request comes from: by the id that it gives, or else by its process's ancestry. */
export async function callerOf(
  lifecycle: Lifecycle,
  caller: Caller | undefined,
): Promise<Monitor | undefined> {
  if (!caller) return undefined;
  const named = caller.sessionId && lifecycle.monitor(caller.sessionId);
  if (named) return named;
  const ancestors = new Set<number | undefined>(await lineage(caller.pid));
  return lifecycle.monitors().find(({ pid }) => ancestors.has(pid));
}
