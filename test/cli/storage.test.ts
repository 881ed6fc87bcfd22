import { readdirSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { describe, expect, test } from 'vitest';
import { sharedSandbox, testSandbox } from '../rig/test-sandbox.ts';
import { enginePid, titles } from './helpers.ts';

describe('config.toml', () => {
  const sandbox = sharedSandbox();
  const FORMS = {
    plain: (text) => text,
    'with a BOM': (text) => `\ufeff${text}`,
    'with CRLF': (text) => text.replaceAll('\n', '\r\n'),
  };
  const toolConfig = (name) => `default_tool = "${name}"\n\n[tools.${name}]\ncommand = "cat"\n`;
  const add = async () => {
    const { code, stdout, stderr } = await sandbox.muster(['add', '--json']);
    return { code, tool: JSON.parse(stdout).tool, stderr };
  };

  test.each(Object.keys(FORMS))(
    '%s applies at once; a bad edit names its line and keeps the last good values',
    async (form) => {
      const tool = form.replaceAll(' ', '-');
      const write = (text) => sandbox.writeConfig(FORMS[form](text));
      write(toolConfig(tool));
      expect(await add()).toEqual({ code: 0, tool, stderr: '' });
      for (const mistake of ['[terminal]\nhost = "tm', '[terminal]\nhost = "screen"\n']) {
        write(toolConfig('other') + mistake);
        expect(await add()).toEqual({
          code: 0,
          tool,
          stderr: expect.stringMatching(/^Warning: .*config\.toml, line 6: .*\n$/),
        });
      }
    },
  );

  test('when broken fails doctor, is left as it is, and the last good values outlast the engine', async () => {
    sandbox.writeConfig(toolConfig('good'));
    await add();
    await sandbox.json('shutdown');
    sandbox.writeConfig('default_tool = ');
    expect(await add()).toMatchObject({ tool: 'good', stderr: expect.stringContaining('line 1') });
    expect(await sandbox.muster(['doctor', '-q'])).toEqual({
      code: 1,
      stdout: expect.stringMatching(/^✕ .*line 1.*\n$/),
      stderr: '',
    });
    expect(readFileSync(sandbox.paths.config, 'utf8')).toBe('default_tool = ');
  });
});

describe('the registry', () => {
  async function withTwoSessions() {
    const sandbox = testSandbox();
    for (const title of ['api', 'web']) await sandbox.json('add', '-t', title, '-c', 'shell');
    await sandbox.json('shutdown');
    return sandbox;
  }
  const registryFiles = ({ paths }) =>
    readdirSync(paths.root)
      .filter((name) => name.startsWith('registry'))
      .map((name) => join(paths.root, name));
  const contents = (sandbox) => registryFiles(sandbox).map((file) => readFileSync(file, 'utf8'));

  test.each([0, 100])(
    'cut to %i bytes is restored from the last good copy, and the damaged file is kept',
    async (size) => {
      const sandbox = await withTwoSessions();
      truncateSync(sandbox.paths.registry, size);
      const damaged = readFileSync(sandbox.paths.registry, 'utf8');
      expect(await sandbox.muster(['list'])).toEqual({
        code: 0,
        stdout: expect.stringMatching(/^api .*\nweb /m),
        stderr: expect.stringMatching(/^Warning: .*registry/),
      });
      await sandbox.json('add', '-t', 'new', '-c', 'shell');
      await sandbox.json('shutdown');
      expect(await titles(sandbox)).toEqual(['api', 'web', 'new']);
      expect(contents(sandbox)).toContain(damaged);
    },
  );

  test('with its copy damaged too is explained, and neither is written over', async () => {
    const sandbox = await withTwoSessions();
    registryFiles(sandbox).forEach((file, index) => truncateSync(file, 100 + index));
    const damaged = contents(sandbox);
    expect((await sandbox.muster(['add', '-c', 'shell'])).stderr).toContain('registry');
    expect(contents(sandbox)).toEqual(expect.arrayContaining(damaged));
  });

  test('that is whole but cannot be loaded is kept, and its last good copy takes its place', async () => {
    const sandbox = await withTwoSessions();
    const stored = JSON.parse(readFileSync(sandbox.paths.registry, 'utf8'));
    const unusable = JSON.stringify({ ...stored, sessions: [{ id: 7 }] });
    writeFileSync(sandbox.paths.registry, unusable);
    expect((await sandbox.muster(['list'])).stderr).toMatch(/was damaged \(sessions\.0/);
    expect(await titles(sandbox)).toEqual(['api', 'web']);
    expect(contents(sandbox)).toContain(unusable);
  });

  test('beside a damaged database keeps its sessions, and the database is kept and named', async () => {
    const sandbox = await withTwoSessions();
    const damaged = 'not a database\n'.repeat(100);
    writeFileSync(sandbox.paths.database, damaged);
    const { stdout, stderr } = await sandbox.muster(['list']);
    expect(stdout).toMatch(/^api .*\nweb /m);
    expect(readFileSync(/\S+state\.db\.damaged-\d+/.exec(stderr)[0], 'utf8')).toBe(damaged);
  });

  test('of a later format is explained, and not written over', async () => {
    const sandbox = await withTwoSessions();
    const later = JSON.stringify({
      ...JSON.parse(readFileSync(sandbox.paths.registry, 'utf8')),
      version: 999,
    });
    writeFileSync(sandbox.paths.registry, later);
    expect((await sandbox.muster(['add', '-c', 'shell'])).stderr).toMatch(/newer/);
    expect(contents(sandbox)).toContain(later);
  });

  test('beside a database of a later format is explained, and neither is written over', async () => {
    const sandbox = await withTwoSessions();
    const database = new DatabaseSync(sandbox.paths.database);
    database.exec('PRAGMA user_version = 999');
    database.close();
    const stored = () => [...contents(sandbox), readFileSync(sandbox.paths.database, 'base64')];
    const before = stored();
    expect((await sandbox.muster(['add', '-c', 'shell'])).stderr).toMatch(/state\.db was written by a newer/);
    expect(stored()).toEqual(before);
  });

  test('keeps every change of 20 commands at once, from a cold start and through a crash', async () => {
    const sandbox = testSandbox();
    const numbers = [...Array(20).keys()];
    await Promise.all(
      numbers.map(async (number) => {
        const { id } = await sandbox.json('add', '-t', `added-${number}`, '-c', 'shell');
        if (number === 10) process.kill(await enginePid(sandbox), 'SIGKILL');
        await sandbox.json('rename', id, `renamed-${number}`);
        if (number % 2 === 1) await sandbox.json('remove', id);
      }),
    );
    await sandbox.json('shutdown');
    const expected = numbers.filter((number) => number % 2 === 0).map((number) => `renamed-${number}`);
    expect((await titles(sandbox)).toSorted()).toEqual(expected.toSorted());
  });
});
