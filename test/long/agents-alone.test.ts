/* oxlint-disable vitest/no-conditional-tests -- not every agent has questions, sub-agents or a trust dialog */
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import * as mock from '../rig/mock-model/index.ts';
import { sharedSandbox } from '../rig/test-sandbox.ts';
import { AGENTS, installAgent } from '../rig/agents/index.ts';

const SCREENS = {
  claude: {
    ready: 'manual mode on',
    permission: 'Do you want to proceed?',
    trust: 'Yes, I trust this folder',
  },
  codex: { ready: 'mock-model default', permission: 'Would you like to run', trust: 'Trust and continue' },
  gemini: { ready: 'Type your message', permission: 'Allow execution of', trust: 'Do you trust the files' },
  opencode: { ready: 'Ask anything', permission: 'Permission required', trust: undefined },
  pi: { ready: '(auto)', permission: 'Run this command?', trust: 'Trust project folder?' },
};

// These run each CLI in plain tmux, so that a failure here is the rig's and never Muster's.
describe.each(AGENTS)('the real %s against the mock model', (name) => {
  const sandbox = sharedSandbox();
  const project = sandbox.project('app');
  const screens = SCREENS[name];
  const socket = join(sandbox.root, 'tmux.sock');
  const tmux = (...args) =>
    execFileSync('tmux', ['-S', socket, '-f', '/dev/null', ...args], { env: sandbox.env, encoding: 'utf8' });
  const start = (session, folder) =>
    tmux('new-session', '-d', '-s', session, '-x', '120', '-y', '50', '-c', folder, 'bash', '-lc', name);
  const screen = (session = 'main') => tmux('capture-pane', '-p', '-t', session);
  const untilShown = (text, session?) => expect.poll(() => screen(session)).toContain(text);
  let model: mock.MockModel;

  /** The CLIs ignore an Enter that closely follows a paste or a new dialog. */
  const enterUntil = (isTaken) =>
    expect.poll(() => isTaken() || !!tmux('send-keys', '-t', 'main', 'Enter'), { interval: 300 }).toBe(true);

  async function prompt(text, steps?) {
    if (steps) model.on(text, steps);
    tmux('set-buffer', text, ';', 'paste-buffer', '-p', '-t', 'main');
    await untilShown(text);
    await enterUntil(() => !!model.requestFor(text));
  }

  function withPiSettings(folder) {
    mkdirSync(join(folder, '.pi'));
    writeFileSync(join(folder, '.pi', 'settings.json'), '{}');
    return folder;
  }

  beforeAll(async () => {
    model = await mock.startMockModel();
    installAgent(sandbox, name, model, { trusted: [project] });
    start('main', withPiSettings(project));
    await vi.waitFor(() => expect(screen()).toContain(screens.ready), { timeout: 60_000 });
  });

  afterAll(async () => {
    tmux('kill-server');
    await model.close();
  });

  test('echoes an unscripted prompt, and sends it again as history', async () => {
    await prompt('good morning');
    await untilShown('You said: good morning');
    await prompt('good night');
    await untilShown('You said: good night');
    expect(model.requestFor('good night')).toMatchObject({
      prompts: ['good morning', 'good night'],
      replies: ['You said: good morning'],
    });
  });

  test('asks before one command, and runs the other unasked', async () => {
    const steps = [mock.shellUnasked("echo 'a b' > free && cat free"), mock.shell('touch asked')];
    await prompt('make two files', [mock.think('Two files.'), ...steps, mock.say('Both made')]);
    await untilShown(screens.permission);
    expect(model.requestFor('make two files')?.toolResults).toEqual([expect.stringContaining('a b')]);
    expect(existsSync(join(project, 'asked'))).toBe(false);
    await enterUntil(() => existsSync(join(project, 'asked')));
    await untilShown('Both made');
  });

  test('shows half a reply while a gate holds the rest', async () => {
    const hold = mock.gate();
    await prompt('tell a story', [mock.say('First half\n\n'), hold, mock.say('Second half')]);
    await untilShown('First half');
    expect(screen()).not.toContain('Second half');
    hold.release();
    await untilShown('Second half');
  });

  if (name !== 'pi') {
    test('asks a question and returns the answer', async () => {
      await prompt('paint it', [mock.ask('Which colour?', ['Red', 'Blue']), mock.say('Painted')]);
      await untilShown('Choose Blue');
      await enterUntil(() => !!model.requestFor('paint it')?.toolResults.at(-1)?.includes('Red'));
      await untilShown('Painted');
    });
  }

  test('shows the message of an HTTP error', async () => {
    await prompt('go wrong', [mock.httpError(400, { message: 'Refused' })]);
    await untilShown('Refused');
  });

  if (name !== 'pi') {
    test('starts a sub-agent with a history of its own', async () => {
      await prompt('delegate it', [mock.subAgent('count the files'), mock.say('Delegated')]);
      await untilShown('Delegated');
      await expect.poll(() => model.requestFor('count the files')?.prompts).toEqual(['count the files']);
    });
  }

  if (screens.trust) {
    test('asks for trust in any other folder', async () => {
      start('untrusted', withPiSettings(sandbox.project('other')));
      await untilShown(screens.trust, 'untrusted');
    });
  }
});
