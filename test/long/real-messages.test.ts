import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFailed, test } from 'vitest';
import { MAX_MESSAGE_BYTES } from '../../src/shared/message.ts';
import { killEngine } from '../messaging/team.ts';
import { AGENTS, installAgent } from '../rig/agents/index.ts';
import { gate, type MockModel, say, shell, startMockModel } from '../rig/mock-model/index.ts';
import { createSandbox, type Sandbox } from '../rig/sandbox.ts';

const ESC = '\x1b';
const NO_REPLY = expect.stringMatching(/interrupted|without a reply/);

describe.for(AGENTS)('messages to a real %s', (agent) => {
  let sandbox: Sandbox;
  let model: MockModel;
  let path: string;
  let session: string;

  const screen = async () => (await sandbox.call('session.paneText', { session })).text;
  const run = (text: string, ...flags: string[]) => {
    onTestFailed(async () =>
      console.error(
        (await sandbox.muster(['session', 'explain', session])).stdout,
        (await screen()).trim().slice(-1000),
      ),
    );
    return sandbox.muster(['session', 'send', session, '--no-progress', '--timeout=4m', ...flags], {
      input: text,
    });
  };
  const ask = (text: string) => run(text, '--wait');
  const answered = (text: string) => ({ code: 0, stdout: `You said: ${text}\n`, stderr: '' });
  const start = async () => {
    ({ id: session } = await sandbox.call('session.add', { path, command: agent, start: true }));
  };

  async function confirmInterrupt() {
    await expect.poll(screen).toContain('esc again');
    await sandbox.call('session.press', { session, keys: [ESC] });
  }

  beforeAll(async () => {
    sandbox = createSandbox();
    model = await startMockModel();
    path = sandbox.project('app');
    installAgent(sandbox, agent, model, { trusted: [path] });
    await start();
  });
  afterAll(async () => {
    await sandbox.dispose();
    await model.close();
  });

  test('tabs arrive, and press nothing', async () => {
    expect(await ask('columns\n\ta\tb')).toEqual(answered('columns'));
    // Claude Code turns a tab into spaces.
    expect(model.requestFor('columns')?.prompt.trim()).toMatch(/^columns\n(\t| {4})a(\t| +)b$/);
  });

  test.for(['/compact', agent === 'pi' ? '/new' : '/clear'])(
    '%s is run, and the next message goes through',
    async (command) => {
      expect(await run(command)).toMatchObject({ code: 0, stderr: '' });
      expect(await ask(`after ${command.slice(1)}`)).toEqual(answered(`after ${command.slice(1)}`));
      expect(model.requests.filter(({ prompt }) => prompt.trim() === command)).toEqual([]);
    },
  );

  test('a wait ends with an error when its turn is interrupted', async () => {
    const hold = gate();
    model.on('ramble', [say('To begin with\n\n'), hold, say('and so on')]);
    const waiting = ask('ramble');
    await expect.poll(screen).toContain('To begin with');
    await sandbox.call('session.press', { session, keys: [ESC] });
    if (agent === 'opencode') await confirmInterrupt();
    expect(await waiting).toMatchObject({
      code: 1,
      stdout: '',
      stderr: NO_REPLY,
    });
    hold.release();
  });

  test('a message waits behind a permission dialog, and a denial ends the wait before it', async () => {
    model.on('make a file', [shell('touch made'), say('Denied, then')]);
    const first = ask('make a file');
    await sandbox.untilState(session, 'blocked');
    const second = ask('behind the dialog');
    const held = async () => (await sandbox.call('message.list', {}))[1]?.heldBy;
    await expect.poll(held).toContain('waiting for the user');
    await sandbox.json('session', 'deny', session);
    // Pi tells the model of the denial, and goes on.
    expect(await first).toMatchObject(
      agent === 'pi' ? { stdout: 'Denied, then\n' } : { code: 1, stderr: NO_REPLY },
    );
    expect(await second).toEqual(answered('behind the dialog'));
    expect(existsSync(join(path, 'made'))).toBe(false);
  });

  test('a message arrives once when the engine is killed between its paste and its receipt', async () => {
    for (const text of ['crash one', 'crash two']) {
      const waiting = ask(text);
      const state = async () =>
        (await sandbox.call('message.list', { all: true })).find(({ preview }) => preview === text)?.state ??
        'queued';
      await expect.poll(state, { interval: 2 }).not.toBe('queued');
      await killEngine(sandbox);
      const result = await waiting;
      const copies = model.requests
        .filter(({ prompt }) => prompt.includes(text))
        .map(({ prompt }) => prompt.trim());
      // A kill just before the paste leaves no way to know.
      const isUnconfirmed = result.stderr.includes('nothing shows');
      expect(copies).toEqual(isUnconfirmed ? [] : [text]);
      expect(result.stdout).toBe(isUnconfirmed ? '' : answered(text).stdout);
    }
  });

  test('1 MB arrives whole', { timeout: 300_000 }, async () => {
    const lines = Array.from({ length: 20_000 }, (_, line) => `${line} ${'lorem ipsum '.repeat(5)}.`);
    const text = `a long one\n${lines.join('\n')}`.slice(0, MAX_MESSAGE_BYTES - 3) + 'end';
    expect(await ask(text)).toEqual(answered('a long one'));
    expect(model.requestFor('a long one')?.prompt.trim() === text).toBe(true);
  });
});
