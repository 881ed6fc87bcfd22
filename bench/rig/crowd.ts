import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { withGroup } from '../../src/main/registry/groups.ts';
import { emptyRegistry, type SessionRecord } from '../../src/main/registry/records.ts';
import type { Muster } from './muster.ts';

const GROUP_SIZE = 20;
const LANES = 4;

export interface Crowd {
  live: number;
  /** The live ones among them. */
  registered: number;
}

export const crowdOf = (scale: number): Crowd => ({ live: 50 * scale, registered: 500 * scale });

/**
 * Fills a home whose engine has not started. `live0` and so on wait at a prompt, as the tool `waiting`, which is known
 * by its screen alone and so costs the most to watch. The rest are stopped sessions of Claude Code.
 */
export async function addCrowd(muster: Muster, { live, registered }: Crowd): Promise<void> {
  const { call, untilState, home, paths } = muster.sandbox;
  muster.configure(`[tools.waiting]\ncommand = "printf '> '; exec cat"\nprompt_patterns = ["> "]\n`);
  const sessions = Array.from({ length: registered }, (_, index): SessionRecord => {
    const common = {
      id: randomUUID(),
      path: home,
      group: `team ${Math.floor(index / GROUP_SIZE)}`,
      createdAt: Date.now(),
      addedBy: randomUUID(),
    };
    if (index < live) return { ...common, title: `live${index}`, tool: 'waiting', hasStarted: false };
    const conversation = { id: randomUUID(), folder: join(home, '.claude'), hasHistory: true };
    return { ...common, title: `Fix bug ${index}`, tool: 'claude', hasStarted: true, conversation };
  });
  const empty = emptyRegistry();
  const groups = sessions.map(({ group }) => group).reduce(withGroup, empty.groups);
  writeFileSync(paths.registry, JSON.stringify({ ...empty, groups, sessions }));

  let started = 0;
  async function startSome(): Promise<void> {
    while (started < live)
      await untilState((await call('session.start', { session: `live${started++}` })).id, 'idle');
  }
  await Promise.all(Array.from({ length: LANES }, startSome));
}
