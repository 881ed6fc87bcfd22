import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { expect } from 'vitest';
import type { Sandbox } from '../rig/sandbox.ts';
import { promptsIn } from '../rig/stand-in.ts';

/** A stand-in agent as a conductor, at rest after its first reminder. The config needs `standInConfig()`. */
export async function standInConductor(sandbox: Sandbox, name: string, ...flags: string[]) {
  const log = join(sandbox.root, `conductor-${randomUUID()}.log`);
  const setup = ['conductor', 'setup', name, '--agent', 'stand-in', '--env', `STAND_IN_LOG=${log}`];
  const { session: id, dir } = await sandbox.json<{ session: string; dir: string }>(...setup, ...flags);
  const prompts = (origin = '') => promptsIn(log).filter((prompt) => prompt.startsWith(`[Muster ${origin}`));
  const untilRest = () => expect.poll(() => sandbox.call('message.list', { session: id })).toEqual([]);
  await expect.poll(() => prompts('reminder')).toHaveLength(1);
  await untilRest();
  return {
    id,
    dir,
    /** What Muster has told it, of this origin. */
    prompts,
    allPrompts: () => promptsIn(log),
    untilRest,
    /** Runs the command as this conductor would. */
    muster: (...args: string[]) => sandbox.muster(args, { env: { MUSTER_SESSION_ID: id } }),
    beat: () => sandbox.json<{ sent: boolean; skipped?: string }>('conductor', 'heartbeat', name),
    timeline: () => sandbox.call('automation.timeline', { kind: 'conductor', id: name }),
  };
}
