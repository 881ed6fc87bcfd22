import { expect, onTestFailed, onTestFinished, test } from 'vitest';
import { installAgent } from '../rig/agents/index.ts';
import { gate, say, startMockModel } from '../rig/mock-model/index.ts';
import { testSandbox } from '../rig/test-sandbox.ts';

async function startClaude(
  settings: { extraArgs?: string[]; env?: Record<string, string> },
  isTrusted = true,
) {
  const model = await startMockModel();
  onTestFinished(model.close);
  const sandbox = testSandbox();
  const path = sandbox.project('app');
  installAgent(sandbox, 'claude', model, { trusted: isTrusted ? [path] : [] });
  const { id: session } = await sandbox.call('session.add', {
    path,
    command: 'claude',
    start: true,
    ...settings,
  });
  const screen = async () => (await sandbox.call('session.paneText', { session })).text;
  let lastScreen = '';
  onTestFailed(() => console.error(lastScreen));
  async function ask(text: string) {
    const { stdout, stderr } = await sandbox.muster([
      'session',
      'send',
      session,
      '--wait',
      '--no-progress',
      '--timeout=30s',
      text,
    ]);
    lastScreen = await screen();
    return stdout + stderr;
  }
  return { model, sandbox, session, screen, ask };
}

test('a message to Claude Code in vim normal mode is submitted once, and unchanged', async () => {
  const { model, sandbox, session, screen, ask } = await startClaude({
    extraArgs: ['--settings', '{"editorMode":"vim"}'],
  });
  await sandbox.untilState(session, 'idle');
  await expect.poll(screen).toContain('INSERT');
  await sandbox.call('session.press', { session, keys: ['\x1b'] });
  await expect.poll(screen).not.toContain('INSERT');
  expect(await ask('dd and :q\nsecond line')).toBe('You said: dd and :q\n');
  expect(model.requests.map(({ prompt }) => prompt)).toEqual(['dd and :q\nsecond line']);
});

test('Claude Code’s greyed-out suggestion is no draft', async () => {
  const { model, screen, ask } = await startClaude({ env: { CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION: 'true' } });
  // Claude Code drops a suggestion that arrives while the turn's hooks still run.
  const turnEnded = gate();
  model.on('[SUGGESTION MODE', [turnEnded, say('run the tests')]);
  for (const text of ['first thing', 'second thing']) await ask(text);
  await expect.poll(screen).toMatch(/You said: second thing\s+.*· done/);
  turnEnded.release();
  await expect.poll(screen).toMatch(/❯\srun the tests/);
  expect(await ask('something else')).toBe('You said: something else\n');
  expect(model.requestFor('something else')?.prompt).toBe('something else');
});

test('a message waits behind the trust dialog, and its sender is told why', async () => {
  const { model, sandbox, session, ask } = await startClaude({}, false);
  await sandbox.untilState(session, 'blocked');
  const early = await sandbox.muster(['session', 'send', session, '--timeout=1s', 'too early']);
  expect(early).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/Trust this folder.*Nothing was sent/),
  });
  const waiting = ask('in good time');
  await expect.poll(() => sandbox.call('message.list', {})).toHaveLength(1);
  await sandbox.json('session', 'approve', session);
  expect(await waiting).toBe('You said: in good time\n');
  expect(model.requests.map(({ prompt }) => prompt)).toEqual(['in good time']);
});
