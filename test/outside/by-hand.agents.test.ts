import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { AGENTS as ADAPTERS } from '../../src/main/agents/tools.ts';
import { isRunning, untilPaneShows } from '../cli/helpers.ts';
import { installAgent, type AgentName } from '../rig/agents/index.ts';
import * as mock from '../rig/mock-model/index.ts';
import { isInSuite } from '../rig/suite.ts';
import { sharedSandbox } from '../rig/test-sandbox.ts';
import { agentsIn, ownTmux, READY, type Row } from './terminal.ts';
import { watch } from './watcher.ts';

const NAMES = ADAPTERS.map(({ name }) => name as AgentName).filter(isInSuite);

describe.each(NAMES)('%s, started by hand', (name) => {
  const sandbox = sharedSandbox();
  const path = sandbox.project('app');
  const tmux = ownTmux(sandbox);
  let model: mock.MockModel;
  let terminal: ReturnType<typeof tmux.open>;
  let agent: Row;

  const say = (session: string, paste: string) =>
    sandbox.call('session.press', { session, paste, keys: ['\r'] });

  beforeAll(async () => {
    model = await mock.startMockModel();
    installAgent(sandbox, name, model, { trusted: [path] });
    terminal = tmux.open(path, name);
    await terminal.untilShown(READY[name]);
  });

  afterAll(async () => {
    tmux.close();
    await model.close();
  });

  test('is one row, with its folder and what it last said', async () => {
    await terminal.prompt(model, 'remember the plum');
    await expect
      .poll(() => agentsIn(sandbox, path))
      .toMatchObject([{ runtime: name, path, managed: false, last_activity: 'You said: remember the plum' }]);
    [agent] = await agentsIn(sandbox, path);
  });

  test('is followed as it works, and each entry is printed once', async () => {
    const watcher = watch(sandbox, agent.id, '-c');
    await watcher.until('says You said: remember the plum');
    model.on('count them', [mock.shellUnasked('echo seven'), mock.say('There are seven.')]);
    await terminal.prompt(model, 'count them');
    await watcher.until('There are seven.');
    expect(watcher.text().trim().split('\n')).toEqual([
      'user remember the plum',
      'says You said: remember the plum',
      'user count them',
      expect.stringMatching(/^tool Run .*echo seven/),
      'says There are seven.',
    ]);
  });

  const note = '[Muster note from the user] /main moved';
  const takesNotes = name === 'codex';

  test('takes a note through its own CLI, or the user is pointed to adopt', async () => {
    const { code, stderr } = await sandbox.muster(['agent', 'notify', agent.id, '/main moved']);
    expect([code, stderr.includes(`muster agent adopt ${agent.id}`)]).toEqual([
      takesNotes ? 0 : 1,
      !takesNotes,
    ]);
    const said = takesNotes ? `You said: ${note}` : 'There are seven.';
    await expect
      .poll(() => agentsIn(sandbox, path), { timeout: 60_000 })
      .toMatchObject([{ last_activity: said }]);
  });

  test('is adopted with its history, and the outside copy ends', async () => {
    const { id } = await sandbox.json<{ id: string }>('agent', 'adopt', agent.id, '--yes');
    expect(isRunning(agent.pid)).toBe(false);
    await sandbox.untilState(id, 'idle');
    await say(id, 'which fruit');
    await sandbox.untilState(id, 'finished');
    expect(model.requestFor('which fruit')?.prompts).toEqual([
      'remember the plum',
      'count them',
      ...(takesNotes ? [note] : []),
      'which fruit',
    ]);
    expect(await agentsIn(sandbox, path)).toMatchObject([
      { managed: true, session_id: id, conversation_id: agent.conversation_id },
    ]);
    await sandbox.json('agent', 'notify', '--active', 'lunch time');
    await expect.poll(() => model.requests.at(-1)?.prompt).toBe('[Muster note from the user] lunch time');
    await sandbox.json('session', 'stop', id);
  });

  test('in a shell session gets its state, its question and its reply, and leaves a shell', async () => {
    const { id } = await sandbox.call('session.add', { path, command: 'shell', start: true });
    const session = () => sandbox.call('session.get', { session: id });
    await say(id, name);
    await expect.poll(session, { timeout: 60_000 }).toMatchObject({ tool: name, state: 'idle' });

    model.on('make a file', [mock.shell('touch made'), mock.say('Made.'), mock.done('ok', 'File made')]);
    await say(id, 'make a file');
    await expect.poll(async () => JSON.stringify((await session()).question)).toContain('touch made');
    await sandbox.json('session', 'approve', id);
    expect((await sandbox.untilState(id, 'finished')).completion).toEqual({
      status: 'ok',
      summary: 'File made',
    });
    expect((await sandbox.json('session', 'output', id)).content).toContain('Made.');

    expect(await agentsIn(sandbox, path)).toMatchObject([{ session_id: id, managed: false }]);
    await sandbox.json('agent', 'kill', id);
    await expect.poll(session).toMatchObject({ tool: 'shell', state: 'idle' });
    await say(id, 'echo $((6 * 7))nd');
    await untilPaneShows(sandbox, id, '42nd');
  });
});
