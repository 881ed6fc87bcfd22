import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { testSandbox } from '../rig/test-sandbox.ts';
import { deckDatabase, fingerprint, withOwnTmux, write } from './deck.ts';

test('watchers come over paused, with their secrets and routes, and only once', async () => {
  const sandbox = withOwnTmux(testSandbox());
  const deck = join(sandbox.home, '.agent-deck');
  const inDeck = (file: string, content: string) => write(join(deck, 'watcher', file), content);
  inDeck('repo/watcher.toml', '\uFEFF[source]\r\nsecret = "swordfish"\r\nport = "9001"\r\n');
  inDeck('team/watcher.toml', '[watcher]\ntype = "slack"\n[source]\ntopic = "hidden-topic"\n');
  inDeck('todo/watcher.toml', '[watcher]\ntype = "slack"\n[source]\ntopic = ""\n');
  inDeck(
    'clients.json',
    '\uFEFF{"*@github.com": {"conductor": "dev", "group": "repos", "name": "GitHub"}}\r\n',
  );
  const profile = deckDatabase(deck, 'default');
  for (const [name, type] of Object.entries({ repo: 'github', hooks: 'webhook', mail: 'gmail' }))
    profile.insert('watchers', { id: name, name, type });
  profile.database.close();
  const before = fingerprint(deck);
  const folder = join(sandbox.paths.root, 'watcher');

  const { stdout } = await sandbox.muster(['import', 'agent-deck', '--dry-run']);
  expect(stdout).toMatch(
    /Would import 3 watchers and 1 route.*now need a token.*over IMAP.*topic is missing/s,
  );
  expect(stdout).not.toMatch(/swordfish|hidden-topic/);
  expect(existsSync(folder)).toBe(false);

  await sandbox.json('import', 'agent-deck');
  expect(await sandbox.call('watcher.list', {})).toMatchObject([
    { name: 'hooks', isRunning: false, address: 'http://127.0.0.1:18460/webhook' },
    { name: 'repo', isRunning: false, address: 'http://127.0.0.1:9001/github' },
    { name: 'team', isRunning: false, type: 'slack' },
  ]);
  expect(readFileSync(join(folder, 'repo.secret'), 'utf8')).toBe('swordfish\n');
  expect(await sandbox.json('watcher', 'routes')).toEqual({
    '*@github.com': { conductor: 'dev', group: 'repos', name: 'GitHub' },
  });

  await sandbox.json('watcher', 'remove', 'hooks');
  await sandbox.json('watcher', 'unroute', '*@github.com');
  expect(await sandbox.json('import', 'agent-deck')).toMatchObject({ watchers: [], routes: 0 });
  expect(fingerprint(deck)).toEqual(before);
});
