import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { installAgent } from '../rig/agents/index.ts';
import { startMockModel } from '../rig/mock-model/index.ts';
import { sharedSandbox } from '../rig/test-sandbox.ts';
import { SHARED_ID } from '../sharing/share-file.ts';
import { deckDatabase, withOwnTmux, write, writeClaudeTranscript } from './deck.ts';

const sandbox = withOwnTmux(sharedSandbox());
const root = join(sandbox.home, '.agent-deck');
const app = sandbox.project('app');
const model = await startMockModel();
afterAll(() => model.close());
installAgent(sandbox, 'claude', model, { trusted: [app] });
const tmux = (...args: string[]) =>
  execFileSync('tmux', ['-L', 'deck', '-f', '/dev/null', ...args], { env: sandbox.env });

test('with no data, or a config that cannot be read, it says so and changes nothing', async () => {
  expect(await sandbox.call('agentDeck.find', {})).toEqual({ isFound: false, wasImported: false });
  await expect(sandbox.call('agentDeck.import', {})).rejects.toThrow(
    /Found no data of agent-deck in .*\.agent-deck\./,
  );
  write(join(root, 'config.toml'), 'theme = "dark"\n[claude\n');
  await expect(sandbox.call('agentDeck.import', {})).rejects.toThrow(
    /config\.toml: line 2 is not valid TOML/,
  );
  expect(await sandbox.call('agentDeck.find', {})).toEqual({ isFound: true, wasImported: false });
});

test('a conversation is resumed only once it no longer runs in agent-deck, also after a restart there', async () => {
  write(join(root, 'config.toml'), '\ufeff[claude]\r\ndangerous_mode = true\r\n');
  const deck = deckDatabase(root, 'default');
  const asking = { claude_session_id: SHARED_ID, tool_options: { tool: 'claude', options: {} } };
  deck.session('api', app, { tmux_session: 'agentdeck_api_1', tmux_socket_name: 'deck' }, asking);
  deck.session('bold', app);
  deck.database.close();
  writeClaudeTranscript(join(sandbox.home, '.claude'), app, SHARED_ID, ['Said in agent-deck', 'Noted']);
  tmux('new-session', '-d', '-s', 'other', 'cat');
  onTestFinished(() => void tmux('kill-server'));
  tmux('new-session', '-d', '-s', 'agentdeck_api_1', 'cat');

  const { notes } = await sandbox.call('agentDeck.import', {});
  expect(notes).toEqual([
    { text: expect.stringContaining('Still running in agent-deck'), subjects: ['api'] },
  ]);
  expect((await sandbox.call('session.list', {})).map(({ extraArgs }) => extraArgs)).toEqual([
    undefined,
    ['--dangerously-skip-permissions'],
  ]);
  const start = () => sandbox.call('session.start', { session: 'api' });
  await expect(start()).rejects.toThrow(
    /still running in agent-deck.*agent-deck -p default session stop api/,
  );

  tmux('kill-session', '-t', '=agentdeck_api_1');
  tmux('new-session', '-d', '-s', 'agentdeck_api_2', '-e', 'AGENTDECK_INSTANCE_ID=api', 'cat');
  await expect(start()).rejects.toThrow(/still running in agent-deck/);
  const twin = { path: app, command: 'claude', conversationId: SHARED_ID, start: true };
  await expect(sandbox.call('session.add', twin)).rejects.toThrow(/still running in agent-deck/);

  tmux('kill-session', '-t', '=agentdeck_api_2');
  const elsewhere = join(sandbox.home, 'claude');
  symlinkSync('/bin/cat', elsewhere);
  const agent = spawn(elsewhere, { env: { ...sandbox.env, AGENTDECK_INSTANCE_ID: 'api' } });
  onTestFinished(() => void agent.kill());
  await expect(start()).rejects.toThrow(/still running in agent-deck/);

  agent.kill();
  await once(agent, 'exit');
  await start();
  await sandbox.json('session', 'send', 'api', 'Said in Muster', '--wait');
  expect(model.requestFor('Said in Muster')?.prompts).toEqual(['Said in agent-deck', 'Said in Muster']);
  await sandbox.call('session.restart', { session: 'api' });
});
