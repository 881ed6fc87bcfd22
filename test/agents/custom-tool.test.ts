import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { createClient, type Client } from '../../src/client/client.ts';
import type { SessionEvent } from '../../src/shared/session.ts';
import { promptsIn, standInConfig } from '../rig/stand-in.ts';
import { sharedSandbox } from '../rig/test-sandbox.ts';

const MARKER = '===AGENTDECK_DONE===';
/** Shows its message at the prompt, with the cursor still there, for half a second after the Enter. */
const SLUGGISH_TOOL = `stty -echo
printf 'ready> '
while read -r line; do printf '%s' "$line"; sleep 0.5; printf '\\nGot %s\\nready> ' "$line"; done`;

const sandbox = sharedSandbox();
const project = sandbox.project('app');
const file = (name) => join(sandbox.root, name);
const touch = (name) => writeFileSync(file(name), '');
const log = file('prompts.jsonl');
const events: SessionEvent[] = [];

let listener: Client;

async function listen() {
  await sandbox.call('engine.info', {});
  listener = createClient(sandbox.paths);
  await listener.subscribe({ onPush: (push) => push.type === 'event' && events.push(push.event) });
}

async function restartEngine() {
  listener.close();
  await sandbox.json('shutdown');
  await listen();
}

beforeAll(async () => {
  const tools = [
    standInConfig({ name: 'patterns', log }),
    standInConfig({ name: 'status', log, programStatus: true, patterns: false }),
    standInConfig({ name: 'both', programStatus: true }),
    standInConfig({ name: 'slow', log, args: ['--start-after', file('booted')] }),
    `[tools.sluggish]\ncommand = "sluggish"\nprompt_patterns = ["ready>"]`,
    `[tools.terse]\ncommand = "terse"\nprogram_status = true`,
  ];
  sandbox.script('sluggish', SLUGGISH_TOOL);
  sandbox.script(
    'terse',
    String.raw`echo Ready; read -r line; printf '\033]7501;state=blocked\007'; read -r line`,
  );
  sandbox.writeConfig(tools.join('\n'));
  await listen();
});
afterAll(() => listener.close());

async function launch(command, task?, assertDone?) {
  const { id } = await sandbox.call('session.add', { path: project, command, task, assertDone, start: true });
  return id;
}

const screen = async (session) => (await sandbox.call('session.paneText', { session })).text;
const untilShown = (session, text) => expect.poll(() => screen(session)).toContain(text);
const eventsOf = (session) => events.filter((event) => event.sessionId === session);
const kindsOf = (session) => eventsOf(session).map(({ kind }) => kind);

/** Types as a user would, in a terminal attached to Muster's tmux server. */
async function press(session, ...keys) {
  const { terminalId } = await sandbox.call('session.get', { session });
  const args = ['-S', sandbox.paths.tmuxSocket, 'send-keys', '-t', terminalId, ...keys];
  execFileSync('tmux', args, { env: sandbox.env });
}

describe.each([
  { source: 'screen patterns', tool: 'patterns' },
  { source: 'OSC 7501', tool: 'status' },
])('a custom tool read by $source', ({ tool }) => {
  test('is idle at its first prompt', async () => {
    const session = await launch(tool);
    expect(await sandbox.untilState(session, 'idle')).toMatchObject({ tool });
    expect(await screen(session)).toContain('stand-in ❯');
    expect(eventsOf(session)).toEqual([]);
  });

  test('works, asks, works again and finishes, with one event for each need', async () => {
    const task = `work until ${file(`${tool}-1`)}; ask npm test; work until ${file(`${tool}-2`)}; say All green`;
    const session = await launch(tool, task);
    await untilShown(session, 'Working…');
    await sandbox.untilState(session, 'working');
    touch(`${tool}-1`);
    expect((await sandbox.untilState(session, 'blocked')).question?.summary).toContain('Run npm test');
    await press(session, 'y');
    await sandbox.untilState(session, 'working');
    touch(`${tool}-2`);
    const finished = await sandbox.untilState(session, 'finished');
    expect(finished.preview).toContain('All green');
    expect(finished.preview).not.toContain('work until');
    expect(finished.completion).toBeUndefined();
    await expect.poll(() => kindsOf(session)).toEqual(['blocked', 'finished']);
  });

  test('gets its first task as written, and the DONE instruction only on request', async () => {
    const task = `greet ${tool}\n\tit's "$HOME" \`id\` é😀`;
    const plain = await sandbox.untilState(await launch(tool, task), 'finished');
    const asserted = await sandbox.untilState(await launch(tool, task, true), 'finished');
    const [first, second, ...more] = promptsIn(log).filter((prompt) => prompt.startsWith(`greet ${tool}`));
    expect([first, more]).toEqual([task, []]);
    expect(second?.slice(0, task.length)).toBe(task);
    expect(second).toContain(`${MARKER} status=`);
    expect(plain.completion).toBeUndefined();
    expect(asserted.completion).toEqual({ status: 'ok', summary: 'Finished the task' });
  });

  test.each([
    ['on its first line', `say Not yet; no done; ${MARKER} status=ok summary=Quoted`],
    ['on a later line', `say Not yet; no done\n\nFor example:\n${MARKER} status=ok summary=Quoted`],
    [
      'after a line that wraps',
      `say Not yet; no done\n${'word '.repeat(90)}\n${MARKER} status=ok summary=Quoted`,
    ],
  ])('is not done by a DONE line that its prompt has %s', async (_where, task) => {
    const session = await launch(tool, task, true);
    const { completion, preview } = await sandbox.untilState(session, 'finished');
    expect(await screen(session)).toContain('summary=Quoted');
    expect({ completion, preview }).toEqual({ completion: undefined, preview: '● Not yet' });
  });

  test('has a DONE line that is wider than the screen read whole', async () => {
    const summary = `${'very '.repeat(60)}long`;
    const session = await launch(tool, `done fail ${summary}`);
    expect((await sandbox.untilState(session, 'finished')).completion).toEqual({ status: 'fail', summary });
  });

  test('announces each completion once, also across a restart of the engine', async () => {
    const session = await launch(tool, 'done ok First');
    await expect.poll(() => kindsOf(session)).toEqual(['finished']);
    await restartEngine();
    await sandbox.untilState(session, 'finished');

    await press(session, `work until ${file(`${tool}-3`)}; done fail Second`, 'Enter');
    await sandbox.untilState(session, 'working');
    touch(`${tool}-3`);
    await sandbox.untilState(session, 'finished');
    const stored = await sandbox.call('event.takeUnannounced', {});
    expect(stored.filter((event) => event.sessionId === session).map((event) => event.completion)).toEqual([
      { status: 'ok', summary: 'First' },
      { status: 'fail', summary: 'Second' },
    ]);
  });

  test('tells the reply from the prompt when the engine restarted in mid-turn', async () => {
    const task = `work until ${file(`${tool}-4`)}; say Not yet; no done\n${MARKER} status=ok summary=Quoted`;
    const session = await launch(tool, task);
    await untilShown(session, 'Working…');
    await sandbox.untilState(session, 'working');
    await restartEngine();
    touch(`${tool}-4`);
    const { completion, preview } = await sandbox.untilState(session, 'finished');
    expect({ completion, preview }).toEqual({ completion: undefined, preview: '● Not yet' });
  });

  test('fails with its exit code', async () => {
    const session = await launch(tool, 'say Out of memory; exit 3');
    expect(await sandbox.untilState(session, 'failed')).toMatchObject({
      exitCode: 3,
      failure: { kind: 'exit' },
    });
    await expect.poll(() => kindsOf(session)).toEqual(['failed']);
  });
});

test('busy text or a question counts neither in a draft nor above the prompt', async () => {
  const session = await launch('patterns', 'say Go on? (y/n); say Working… (esc to interrupt)');
  await sandbox.untilState(session, 'finished');
  expect(await screen(session)).toMatch(/● Working… \(esc to interrupt\)\s+stand-in ❯\s*$/);
  await expect.poll(() => kindsOf(session)).toEqual(['finished']);
});

test('a turn that is over at once is noticed, even if the tool is slow to take the Enter', async () => {
  const session = await launch('sluggish', 'hello');
  expect((await sandbox.untilState(session, 'finished')).preview).toBe('Got hello');
});

test('busy text in a question is blocked', async () => {
  const session = await launch('patterns', 'ask rm -r build');
  await sandbox.untilState(session, 'blocked');
  expect(await screen(session)).toMatch(/esc to interrupt\)\s*$/);
});

test.for([
  ['through its pattern', 113],
  ['over several rows', 300],
])('a question that the terminal wraps %s is read whole', async ([, length]) => {
  const command = 'deploy '.padEnd(length - 1, '--to all ') + 'x';
  const session = await launch('patterns', `ask ${command}`);
  const { question } = await sandbox.untilState(session, 'blocked');
  expect(question?.detail).toBe(`Run ${command}? (y/n, esc to interrupt)`);
  await press(session, 'y');
  await sandbox.untilState(session, 'finished');
});

test.for(['patterns', 'both'])(
  'a yes-or-no request, read by %s, takes no words that could approve it',
  async (tool) => {
    const session = await launch(tool, 'ask rm -rf src');
    const { question } = await sandbox.untilState(session, 'blocked');
    expect(question.kind).toBe('permission');
    for (const words of ['stop', 'absolutely not', '2', 'x'])
      expect((await sandbox.muster(['session', 'answer', session, words])).stderr).toContain(
        'Approve or deny it',
      );
    await sandbox.json('session', 'answer', session, 'n');
    await untilShown(session, 'Denied');
    expect(await screen(session)).not.toContain('Allowed');
  },
);

test('OSC 7501 tells a permission from a question, and gives the cause of an error', async () => {
  const asking = await sandbox.untilState(await launch('status', 'ask git push'), 'blocked');
  expect(asking.question).toMatchObject({ kind: 'permission', summary: 'Run git push' });
  const failing = await sandbox.untilState(await launch('status', 'error The model is overloaded'), 'failed');
  expect(failing.failure?.message).toBe('The model is overloaded');
});

test('a wait gives a request with no words its moment to say what it asks', async () => {
  const id = await launch('terse');
  await untilShown(id, 'Ready');
  await press(id, 'Enter');
  await sandbox.untilState(id, 'blocked');
  await sandbox.call('wait.sessions', { ids: [id], until: 'waiting', patienceMs: 30_000 });
  expect((await sandbox.call('event.list', {})).at(-1)).toMatchObject({ sessionId: id, kind: 'blocked' });
});

test('a question that OSC 7501 and a pattern both find is one question', async () => {
  const session = await launch('both', 'ask git push');
  const { question } = await sandbox.untilState(session, 'blocked');
  await restartEngine();
  // A whole turn of another session gives the screen rules time to have their say.
  await sandbox.untilState(await launch('patterns', 'say Hello'), 'finished');
  expect((await sandbox.call('session.get', { session })).question).toMatchObject({
    id: question?.id,
    kind: 'permission',
    summary: 'Run git push',
  });
  await expect.poll(() => kindsOf(session)).toEqual(['blocked']);
});

test('a first task from the command waits for a slow prompt', async () => {
  await sandbox.json('add', project, '-t', 'slow', '-c', 'slow');
  const starting = sandbox.json('session', 'start', 'slow', '-m', 'say Awake');
  await sandbox.untilState('slow', 'starting');
  await untilShown('slow', 'Stand-in agent');
  touch('booted');
  await starting;
  await sandbox.untilState('slow', 'finished');
  expect(promptsIn(log).filter((prompt) => prompt.includes('Awake'))).toEqual(['say Awake']);
  expect(await sandbox.json('session', 'show', 'slow')).toMatchObject({ tool: 'slow', status: 'waiting' });
});
