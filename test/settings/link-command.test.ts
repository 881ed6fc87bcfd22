import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { testSandbox } from '../rig/test-sandbox.ts';

test.each([
  ['zsh', '.zshrc'],
  ['fish', '.config/fish/conf.d/muster.fish'],
])('a new %s finds the command once it is linked, and linking again adds nothing', async (shell, startup) => {
  const sandbox = testSandbox({ env: { SHELL: `/usr/bin/${shell}` }, homeName: "it's my home" });
  writeFileSync(join(sandbox.home, '.zshrc'), 'alias ll=ls');
  // Without this folder, fish's first prompt starts a program that reads every manual page.
  mkdirSync(join(sandbox.home, '.local/share/fish/generated_completions'), { recursive: true });
  const edited = join(sandbox.home, startup);
  expect(await sandbox.call('setup.linkCommand', {})).toMatchObject({ edited });
  const text = readFileSync(edited, 'utf8');
  expect((await sandbox.call('setup.linkCommand', {})).edited).toBeUndefined();
  expect(readFileSync(edited, 'utf8')).toBe(text);
  expect(readFileSync(join(sandbox.home, '.zshrc'), 'utf8')).toMatch(/^alias ll=ls$/m);

  // The PATH has no Node.
  const env = { ...sandbox.env, PATH: '/usr/bin:/bin' };
  const printed = execFileSync(shell, ['-i', '-c', 'muster config path'], {
    env,
    encoding: 'utf8',
    stdio: 'pipe',
  });
  expect(printed).toContain(sandbox.paths.config);
});

test('once the app has moved, the command says so', async () => {
  const sandbox = testSandbox();
  const { link } = await sandbox.call('setup.linkCommand', {});
  const root = join(import.meta.dirname, '..', '..');
  const stale = readFileSync(link, 'utf8').replaceAll(root, join(sandbox.home, 'gone'));
  expect(() => execFileSync('sh', ['-c', stale], { stdio: 'pipe' })).toThrow(
    /no longer at .*gone\. Start it once/,
  );
});

test('another program of that name is left alone', async () => {
  const sandbox = testSandbox();
  const other = join(sandbox.home, '.local/bin/muster');
  mkdirSync(join(other, '..'), { recursive: true });
  writeFileSync(other, 'mine');
  await expect(sandbox.call('setup.linkCommand', {})).rejects.toThrow('There is another file');
  expect([readFileSync(other, 'utf8'), existsSync(join(sandbox.home, '.bashrc'))]).toEqual(['mine', false]);
});
