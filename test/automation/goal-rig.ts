import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import type { Sandbox } from '../rig/sandbox.ts';
import { promptsIn, standInConfig } from '../rig/stand-in.ts';

/** Each stand-in writes its prompts into its own folder. */
export const GOAL_CONFIG = `default_tool = "stand-in"\n${standInConfig({ log: '.prompts' })}`;
export const UNTIL_FIXED = 'test -e fixed || { echo "1 test fails"; exit 1; }';

/** A goal in a project of its own. The test does the worker's work. */
export function goalIn(sandbox: Sandbox, id: string) {
  const folder = sandbox.project(id);
  const get = () => sandbox.call('goal.get', { id });
  const args = (...flags: string[]) => ['goal', '--id', id, '--workdir', folder, ...flags];
  const items = async () =>
    ((await sandbox.call('workspace.get', {})).escalations ?? []).filter(({ origin }) => origin?.id === id);
  return {
    /** The titles of its items in the inbox. */
    told: async () => (await items()).map(({ title }) => title),
    escalation: async () => sandbox.call('inbox.get', { item: (await items())[0]!.id }),
    id,
    folder,
    get,
    args,
    start: (goal: string, done: string, ...flags: string[]) =>
      sandbox.json(...args('--goal', goal, '--done', done, ...flags)),
    until: (fields: object) => expect.poll(get).toMatchObject(fields),
    touch: (name: string, text = '') => writeFileSync(join(folder, name), text),
    receipt: (...bullets: string[]) =>
      appendFileSync(
        join(folder, 'task-log.md'),
        `## 2026-01-01T10:00:00Z\n${bullets.map((bullet) => `- ${bullet}\n`).join('')}\n`,
      ),
    prompts: () => promptsIn(join(folder, '.prompts')),
    events: async (event: string) => (await get()).history.filter((entry) => entry.event === event),
    /** All that the user was ever told of it and its worker. */
    announced: async () => {
      const { worker } = await get();
      const events = await sandbox.call('event.list', {});
      return events.filter(({ sessionId }) => sessionId === worker?.id).map(({ title }) => title);
    },
  };
}
