import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { standInConfig } from '../rig/stand-in.ts';
import { testSandbox } from '../rig/test-sandbox.ts';
import { deckDatabase, withOwnTmux, write } from './deck.ts';

test('servers that agent-deck attached can be attached and detached, and no start rewrites them', async () => {
  const sandbox = withOwnTmux(testSandbox({ config: standInConfig() }));
  const [app, deck] = [sandbox.project('app'), join(sandbox.home, '.agent-deck')];
  const defined = ['copied', 'pooled', 'edited', 'tuned', '"a.b"'].map(
    (name) => `[mcps.${name}]\ncommand = "server"\nenv = { KEY = "swordfish" }\n`,
  );
  write(join(deck, 'config.toml'), defined.join(''));
  const { session, database } = deckDatabase(deck, 'default');
  session('api', app);
  database.close();
  const copied = { type: 'stdio', command: 'server', env: { KEY: 'swordfish' } };
  const pooled = { command: 'agent-deck', args: ['mcp-proxy', join(sandbox.root, 'pooled.sock')] };
  const kept = { edited: { ...copied, args: ['-v'] }, tuned: { ...copied, timeout: 5 }, mine: copied };
  const files = [
    write(join(app, '.mcp.json'), { mcpServers: { copied, pooled, ...kept } }),
    write(join(sandbox.home, '.claude.json'), { mcpServers: { pooled } }),
  ];
  const texts = () => files.map((file) => readFileSync(file, 'utf8'));
  const before = texts();

  const { leftBehind } = await sandbox.call('agentDeck.import', {});
  expect(leftBehind).toContainEqual({ text: expect.stringContaining('Rename'), subjects: ['mcps."a.b"'] });
  await sandbox.call('session.add', { path: app, command: 'stand-in', start: true });
  expect(texts()).toEqual(before);
  const own = await sandbox.call('mcp.ownAttachments', { session: 'api' });
  expect(own.map(({ name, scope }) => `${name} ${scope}`)).toEqual([
    'copied local',
    'pooled local',
    'pooled global',
  ]);

  await sandbox.json('mcp', 'detach', 'api', 'pooled');
  await sandbox.json('mcp', 'attach', 'api', 'copied');
  await sandbox.json('mcp', 'attach', 'api', 'pooled', '--global');
  const [local, global] = texts().map((text) => JSON.parse(text).mcpServers);
  expect(local).toEqual({ copied: { ...copied, env: { KEY: '${MUSTER_MCP_COPIED__KEY}' } }, ...kept });
  expect(global.pooled.command).toBe(join(sandbox.paths.root, 'mcp', 'global', 'pooled'));
});
