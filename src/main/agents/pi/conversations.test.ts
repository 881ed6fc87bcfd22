import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { conversations } from './conversations.ts';

const folder = mkdtempSync(join(tmpdir(), 'muster-pi-'));
const project = join(folder, 'sessions', '--home-dev-app--');
mkdirSync(project, { recursive: true });
afterAll(() => rmSync(folder, { recursive: true }));

const timestamp = '2027-01-02T10:00:00.000Z';

async function open(messages: { parent?: number; message: object }[]) {
  const records = messages.map(({ parent, message }, id) => ({
    type: 'message',
    id: `${id}`,
    parentId: parent?.toString() ?? null,
    timestamp,
    message,
  }));
  const lines = [{ type: 'session', id: 'talk', cwd: '/home/dev/app', timestamp }, ...records].map((item) =>
    JSON.stringify(item),
  );
  writeFileSync(
    join(project, '2027-01-02T10-00-00-000Z_talk.jsonl'),
    `\uFEFF${lines.join('\r\n')}\r\n{"type":"mess`,
  );
  return (await conversations.open({ id: 'talk', folder }))!;
}

test('each kind of message becomes its entries, and the system prompt none', async () => {
  const call = { type: 'toolCall', id: 'c', name: 'bash', arguments: { command: 'ls' } };
  const usage = { input: 9, output: 2, cacheRead: 1, cacheWrite: 0, cost: { total: 0.5 } };
  const transcript = await open(
    [
      { role: 'system', content: '' },
      { role: 'user', content: 'list' },
      { role: 'assistant', content: [{ type: 'thinking', thinking: 'Hm' }, call], usage },
      { role: 'toolResult', toolCallId: 'c', content: [{ type: 'text', text: 'denied' }], isError: true },
      { role: 'assistant', content: [], stopReason: 'error', errorMessage: '500' },
      { role: 'assistant', content: [{ type: 'text', text: 'So' }], stopReason: 'aborted' },
    ].map((message) => ({ message })),
  );
  expect((await transcript.read()).entries).toMatchObject([
    { kind: 'user', text: 'list' },
    { kind: 'reasoning', text: 'Hm' },
    { kind: 'tool-call', tool: 'bash', input: { command: 'ls' } },
    { kind: 'usage', input: 9, cost: 0.5 },
    { kind: 'tool-result', id: 'c', isError: true },
    { kind: 'error', text: '500' },
    { kind: 'assistant', text: 'So' },
    { kind: 'interrupted' },
  ]);
  expect(await conversations.list(folder, 0)).toMatchObject([{ id: 'talk', cwd: '/home/dev/app' }]);
});

test('from the end, only the current branch is read', async () => {
  const property = fc.asyncProperty(fc.array(fc.nat(), { minLength: 1, maxLength: 12 }), async (picks) => {
    const parents = picks.map((pick, id) => (id === 0 ? undefined : pick % id));
    const transcript = await open(
      parents.map((parent, id) => ({ parent, message: { role: 'user', content: `${id}` } })),
    );
    const branch = [];
    for (let id: number | undefined = parents.length - 1; id !== undefined; id = parents[id])
      branch.push({ text: `${id}` });
    expect(await Array.fromAsync(transcript.newestFirst())).toMatchObject(branch);
  });
  await fc.assert(property, { seed: 1, numRuns: 25 });
});

test('the folder follows a flag, then a variable, then the settings', () => {
  writeFileSync(join(folder, 'settings.json'), '{"sessionDir":"set"}');
  const env = { PI_CODING_AGENT_DIR: folder };
  const withVariable = { ...env, PI_CODING_AGENT_SESSION_DIR: '/variable' };
  expect(conversations.folder(env, { userArgs: [], cwd: '/app' })).toBe('/app/set');
  expect(conversations.folder(withVariable)).toBe('/variable');
  expect(conversations.folder(withVariable, { userArgs: ['--session-dir', '/flag'], cwd: '/app' })).toBe(
    '/flag',
  );
});
