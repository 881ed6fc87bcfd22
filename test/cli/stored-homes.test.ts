import { globSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { expect, test } from 'vitest';
import { standInConfig } from '../rig/stand-in.ts';
import { testSandbox } from '../rig/test-sandbox.ts';
import { pane } from './helpers.ts';

/** A sandbox whose home is one that scripts/store-home.ts saved. */
function restore(name) {
  const sandbox = testSandbox({ config: standInConfig() });
  sandbox.project('shop');
  const cwd = join(import.meta.dirname, '..', 'fixtures', 'homes', name);
  for (const file of globSync('**', { cwd }).filter((path) => statSync(join(cwd, path)).isFile())) {
    const text = readFileSync(join(cwd, file), 'utf8').replaceAll('/SCRATCH', sandbox.root);
    const path = join(sandbox.paths.root, file.replace(/\.sql$/, ''));
    mkdirSync(dirname(path), { recursive: true });
    if (file.endsWith('.sql')) {
      const database = new DatabaseSync(path);
      database.exec(text);
      database.close();
    } else writeFileSync(path, text);
  }
  return sandbox;
}

test('a home of format 1 opens whole, and its sessions start', async () => {
  const sandbox = restore('format-1');
  const { json, call } = sandbox;
  expect((await sandbox.muster(['status'])).stderr).toBe('');

  const api = await json('session', 'show', 'api');
  expect(api).toMatchObject({ group: 'work/backend', notes: 'Ask about 日本語', status: 'stopped' });
  expect(await json('session', 'show', 'review')).toMatchObject({ parent_session_id: api.id });
  expect(await json('session', 'show', 'old')).toMatchObject({ archived: true });
  expect(await json('-p', 'home', 'list')).toMatchObject([{ title: 'garden' }]);
  expect(await pane(sandbox, 'api')).toContain('Login fixed');
  expect((await sandbox.muster(['events'])).stdout).toContain('Login fixed');
  expect((await sandbox.muster(['inbox'])).stdout).toContain('Release');
  expect((await sandbox.muster(['queue', 'list', '--all'])).stdout).toContain('say later');
  expect((await sandbox.muster(['watcher', 'routes'])).stdout).toMatch(/\*@example\.com +ops/);
  expect(await call('automation.list', {})).toMatchObject([
    { kind: 'conductor', name: 'ops' },
    { kind: 'goal', state: 'stopped' },
    { kind: 'schedule', name: 'nightly', state: 'paused' },
    { kind: 'watcher', name: 'alerts' },
  ]);

  await json('session', 'start', 'api');
  expect((await sandbox.muster(['session', 'send', 'api', 'say back', '--wait'])).stdout).toContain('back');
});
