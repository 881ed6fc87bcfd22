import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import type { Sandbox } from '../rig/sandbox.ts';
import { promptsIn, standInConfig } from '../rig/stand-in.ts';

export const TEAM_CONFIG = standInConfig() + standInConfig({ name: 'reporting', programStatus: true });

/** A stand-in agent at its prompt. */
export async function member(
  sandbox: Sandbox,
  title: string,
  { tool = 'stand-in', group = 'team', flags = [] as string[] } = {},
) {
  const log = join(sandbox.root, `${group.replaceAll('/', '-')}-${title}.log`);
  const { id } = await sandbox.json<{ id: string }>(
    'launch',
    sandbox.home,
    '-t',
    title,
    '-g',
    group,
    '-c',
    tool,
    '--env',
    `STAND_IN_LOG=${log}`,
    ...flags,
  );
  await sandbox.untilState(id, 'idle');
  let holds = 0;
  return {
    id,
    prompts: () => promptsIn(log),
    /** Runs the command as this agent would. */
    muster: (...args: string[]) => sandbox.muster(args, { env: { MUSTER_SESSION_ID: id } }),
    untilPrompts: (expected: unknown[]) => expect.poll(() => promptsIn(log)).toEqual(expected),
    /** Sets it to work, and returns what lets it finish. */
    async occupy() {
      const file = `${log}.${++holds}`;
      await sandbox.json('session', 'send', id, `work until ${file}; say free`);
      await sandbox.untilState(id, 'working');
      return () => writeFileSync(file, '');
    },
  };
}

export async function killEngine(sandbox: Sandbox): Promise<void> {
  const { pid } = await sandbox.call('engine.info', {});
  process.kill(pid, 'SIGKILL');
}

export async function untilQueued(sandbox: Sandbox, session: string, count: number) {
  const queued = async () =>
    (await sandbox.call('message.list', { session })).filter(({ state }) => state === 'queued');
  await expect.poll(queued).toHaveLength(count);
  return queued();
}

export const OCCUPYING = expect.stringContaining('work until');
