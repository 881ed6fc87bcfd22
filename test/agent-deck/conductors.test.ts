import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { testSandbox } from '../rig/test-sandbox.ts';
import { deckDatabase, fingerprint, withOwnTmux, write } from './deck.ts';

test('conductors come over paused, with their notes, settings and children, and only once', async () => {
  const sandbox = withOwnTmux(testSandbox());
  const deck = join(sandbox.home, '.agent-deck');
  const inDeck = (file: string, content: string | object) => write(join(deck, 'conductor', file), content);
  write(
    join(deck, 'config.toml'),
    '[conductor]\nheartbeat_interval = 30\n[conductors.ops.claude]\nmodel = "opus"\n',
  );
  inDeck(
    'ops/meta.json',
    `\uFEFF${JSON.stringify({ description: 'Night shift', heartbeat_interval: 5, env: { KEY: 'swordfish' } })}`,
  );
  inDeck('ops/CLAUDE.md', 'Watch the API');
  inDeck('ops/state.json', { sessions: { api: 'waiting' } });
  inDeck('POLICY.md', 'Shared policy');
  inDeck('dev/meta.json', { agent: 'codex', heartbeat_enabled: false });
  inDeck('torn/meta.json', '{"agent');
  const profile = deckDatabase(deck, 'default');
  const bypass = { extra_args: ['--dangerously-skip-permissions'] };
  profile.session('boss', join(deck, 'conductor/ops'), { title: 'conductor-ops', is_conductor: 1 }, bypass);
  profile.session('api', sandbox.home, { parent_session_id: 'boss' });
  profile.database.close();
  const before = fingerprint(deck);
  const folder = join(sandbox.paths.root, 'conductors', 'ops');
  const read = (file: string) => readFileSync(join(folder, file), 'utf8');

  const { stdout } = await sandbox.muster(['import', 'agent-deck', '--dry-run']);
  expect(stdout).toMatch(/conductor-ops.*conductor-dev.*Paused.*cannot be read\.\s+conductor torn/s);
  expect(stdout).not.toContain('swordfish');
  expect(existsSync(folder)).toBe(false);

  await sandbox.json('import', 'agent-deck');
  const conductors = await sandbox.call('conductor.list', {});
  expect(conductors).toMatchObject([
    {
      name: 'ops',
      folder,
      description: 'Night shift',
      heartbeatMs: 300_000,
      isPaused: true,
      mayApprove: false,
    },
    { name: 'dev', heartbeatMs: 0, isPaused: true, session: { tool: 'codex', hasStarted: false } },
  ]);
  expect(conductors[0]?.session.extraArgs).toBeUndefined();
  expect(await sandbox.call('session.get', { session: 'api' })).toMatchObject({ parentId: 'boss' });
  expect(readFileSync(sandbox.paths.config, 'utf8')).toContain('model = "opus"');
  expect(['INSTRUCTIONS.md', 'POLICY.md', 'state.json', 'CLAUDE.md'].map(read)).toEqual(
    ['Watch the API', 'Shared policy', 'waiting', 'muster escalate'].map((text) =>
      expect.stringContaining(text),
    ),
  );

  writeFileSync(join(folder, 'POLICY.md'), 'Mine');
  await sandbox.json('conductor', 'teardown', 'dev', '--remove');
  await sandbox.json('import', 'agent-deck');
  expect((await sandbox.call('conductor.list', {})).map(({ name }) => name)).toEqual(['ops']);
  expect([read('POLICY.md'), fingerprint(deck)]).toEqual(['Mine', before]);
});
