import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { expect, onTestFinished, test } from 'vitest';
import { refusal } from '../cli/helpers.ts';
import { MUSTER } from '../rig/sandbox.ts';
import { sharedSandbox } from '../rig/test-sandbox.ts';
import { killEngine, member, TEAM_CONFIG } from './team.ts';

const sandbox = sharedSandbox({ config: TEAM_CONFIG });
const agent = (title: string, ...flags: string[]) => member(sandbox, title, { tool: 'reporting', flags });
const tell = (title: string, text: string) => sandbox.json('session', 'send', title, text, '--no-wait');
const wait = (...args: string[]) => sandbox.muster(['wait', ...args]);

function following(...args: string[]) {
  const child = spawn(join(sandbox.bin, 'node'), [MUSTER, ...args, '--json'], { env: sandbox.env });
  const lines: Record<string, unknown>[] = [];
  createInterface(child.stdout).on('line', (line) => lines.push(JSON.parse(line)));
  onTestFinished(() => void child.kill());
  return { lines, closed: once(child, 'close') };
}

test('a state reached earlier counts, unless a message is still to be answered', async () => {
  const worker = await agent('worker');
  await tell('worker', 'done ok first');
  expect(await wait('worker', '--until', 'done')).toMatchObject({
    code: 0,
    stdout: '✓ done  worker  first\n',
  });
  expect(await wait('worker', '--until', 'done', '-q')).toMatchObject({ code: 0, stdout: `${worker.id}\n` });

  const release = await worker.occupy();
  await tell('worker', 'done ok second');
  await tell('worker', 'done fail third');
  expect(await wait('worker', '--until', 'idle', '-t', '50ms')).toEqual(refusal('"worker" is working'));
  const waiting = wait('worker', '--until', 'done', '--json');
  await killEngine(sandbox);
  release();
  const { code, stdout } = await waiting;
  expect(JSON.parse(stdout)).toMatchObject({ success: false, sessions: [{ done_summary: 'third' }] });
  expect(code).toBe(1);
  expect(await wait('worker', '--until', 'idle')).toMatchObject({ code: 0 });
});

test('a question is waiting but not idle, and --any takes the first', async () => {
  const [asker, busy] = await Promise.all([agent('asker'), agent('busy')]);
  await busy.occupy();
  await tell('asker', 'ask rm -rf build');
  expect(await wait('busy', 'asker', '--any', '-q')).toMatchObject({ code: 0, stdout: `${asker.id}\n` });
  expect(await wait('asker', '--until', 'idle', '-t', '50ms')).toEqual(refusal('"asker" is blocked'));
  expect(await wait('asker', '--until', 'soon')).toEqual(
    refusal('--until must be one of done, waiting, idle'),
  );
  expect(await wait('nobody')).toMatchObject({ code: 2 });
});

test('a session that fails, stops or is removed ends the wait, and one that restarts does not', async () => {
  await agent('doomed');
  const waiting = wait('doomed', '--until', 'done');
  await sandbox.json('session', 'restart', 'doomed');
  await tell('doomed', 'exit 3');
  expect(await waiting).toEqual(refusal('"doomed" failed before it was done: Exited with code 3'));

  const { id } = await sandbox.json<{ id: string }>('session', 'start', 'doomed');
  await sandbox.json('session', 'stop', id);
  expect(await wait(id)).toEqual(refusal('stopped before it was waiting'));
  await sandbox.json('session', 'start', id);
  const settled = sandbox.call('wait.sessions', { ids: [id], until: 'done', patienceMs: 60_000 });
  await sandbox.json('remove', id, '--force');
  expect(await settled).toEqual([{ id, outcome: 'removed' }]);
});

test('an agent cannot wait for itself or in a circle', async () => {
  const [ann, bob] = await Promise.all([agent('ann'), agent('bob')]);
  const [, releaseBob] = await Promise.all([ann.occupy(), bob.occupy()]);
  expect(await ann.muster('wait', 'ann')).toEqual(refusal('cannot wait for itself'));
  const annWaits = (async () => {
    // Bob's probe below may be the one that comes first.
    for (;;) {
      const result = await ann.muster('wait', 'bob');
      if (!result.stderr.includes('deadlock')) return result;
    }
  })();
  const circle = refusal('"bob" waits for "ann" waits for "bob"');
  await expect.poll(() => bob.muster('wait', 'ann', '-t', '1ms')).toEqual(circle);
  expect(await bob.muster('ask', 'ann', 'hello', '--queue')).toEqual(circle);
  releaseBob();
  expect(await annWaits).toMatchObject({ code: 0 });
});

test('followed events are neither lost nor doubled when the engine dies', async () => {
  await agent('source');
  const { latest } = await sandbox.call('wait.events', { patienceMs: 0 });
  const { lines } = following('events', '--follow', '--after', String(latest));
  for (const turn of [1, 2, 3]) {
    await sandbox.json('session', 'send', 'source', `work 100ms; done ok turn ${turn}`);
    await killEngine(sandbox);
  }
  await expect.poll(() => lines.map((event) => event.done_summary)).toEqual(['turn 1', 'turn 2', 'turn 3']);
  expect(await sandbox.json('events', '--after', String(latest))).toEqual(lines);
  expect(await sandbox.muster(['events', '--after', '99999'])).toEqual(refusal('There is no event 99999'));
});

test('children are followed until each is done, those added meanwhile too', async () => {
  await agent('lead');
  const child = (title: string) => agent(title, '--parent', 'lead', '--no-transition-notify');
  await child('first');
  const { lines, closed } = following('session', 'children', 'lead', '--until-done');
  await expect.poll(() => lines[0]).toMatchObject({ event: 'snapshot', title: 'first' });
  await child('second');
  await tell('first', 'done ok one');
  await tell('second', 'done fail two');
  expect((await closed)[0]).toBe(1);
  expect(lines).toContainEqual(expect.objectContaining({ event: 'added', title: 'second' }));
  expect(lines.filter(({ event }) => event === 'done')).toHaveLength(2);
  expect(lines.at(-1)).toEqual({ event: 'complete', success: false, ok: 1, total: 2 });
});
