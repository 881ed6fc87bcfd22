import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import manifest from '../../package.json';
import { MUSTER } from '../rig/sandbox.ts';
import { sharedSandbox, testSandbox } from '../rig/test-sandbox.ts';
import { launch, refusal, shell, untilPaneShows } from './helpers.ts';

const sandbox = sharedSandbox();
sandbox.script('muster', `exec node '${MUSTER}' "$@"`);

test('help, the version and usage errors need no engine and create nothing', async () => {
  const { muster, paths } = testSandbox();
  expect(await muster(['--version'])).toEqual({ code: 0, stdout: `${manifest.version}\n`, stderr: '' });
  for (const args of [[], ['-help'], ['help', 'add'], ['group', 'reorder', '-h']]) {
    expect(await muster(args)).toEqual({
      code: 0,
      stdout: expect.stringMatching(/^Usage: muster.*Examples:/s),
      stderr: '',
    });
  }
  expect(await muster(['stauts'])).toEqual(refusal('Did you mean status?'));
  expect(await muster(['session', 'strat', 'api'])).toEqual(refusal('Did you mean start?'));
  expect(await muster(['session'])).toEqual(refusal('restart'));
  expect(await muster(['session', 'stop'])).toEqual(refusal('See "muster session stop --help"'));
  expect(await muster(['session', 'stop', 'a', 'b'])).toEqual(refusal('too many arguments'));
  expect(await muster(['list', '--jsno'])).toEqual(refusal('Did you mean --json?', 2));
  expect(await muster(['add', '-t'])).toEqual(refusal('argument missing', 2));
  expect(JSON.parse((await muster(['rename', '--json'])).stdout)).toMatchObject({
    success: false,
    code: 'INVALID_INPUT',
  });
  expect(existsSync(paths.root)).toBe(false);
});

test('a terminal gets colours, unless NO_COLOR is set', async () => {
  const errorLine = async (title, prefix) => {
    await launch(sandbox, title, `${prefix} muster session show ghost; sleep 600`);
    await untilPaneShows(sandbox, title, 'Error:');
    return (await sandbox.call('session.paneText', { session: title, colors: true })).text;
  };
  expect(await errorLine('colored', '')).toContain('\x1b[31mError:');
  expect(await errorLine('plain', 'NO_COLOR=1')).not.toContain('\x1b[31m');
});

test("a folder's name cannot put control sequences in any output", async () => {
  const path = join(sandbox.home, 'odd\x1b]0;title\x07\x9b2J');
  mkdirSync(path);
  const commands = [
    ['add', path, '-t', 'odd', '-c', 'shell'],
    ['list'],
    ['session', 'show', 'odd'],
    ['list', '--json'],
    ['add', `${path}/odd`],
  ];
  for (const args of commands) {
    const { stdout, stderr } = await sandbox.muster(args);
    expect(stdout + stderr).toContain('odd');
    expect(stdout + stderr).not.toMatch(/[\x07\x1b\x9b]/);
  }
  expect((await sandbox.json('session', 'show', 'odd')).path).toBe(path);
});

test('long output reaches a slow reader whole, and a reader may leave early', async () => {
  await launch(sandbox, 'long', 'seq -f "line %g of many, padded to fill a pipe" 9000; sleep 600');
  await untilPaneShows(sandbox, 'long', 'line 9000');
  const piped = (reader) =>
    shell(sandbox, `set -o pipefail; exec 2>&1; muster session output long --pane | ${reader}`);
  expect(piped('(sleep 0.3; grep -c padded)')).toBe('9000\n');
  expect(piped('head -1')).toMatch(/^line 1 of many.*\n$/);
});

test('output that cannot be written is a failure', async () => {
  await sandbox.json('status');
  expect(shell(sandbox, 'muster status 2>&1 1</dev/null; echo "exit $?"')).toMatch(/^Error: .*\nexit 1\n$/);
});

test('a command works from a folder that has been deleted', () => {
  const inDeleted = (line) =>
    shell(sandbox, `mkdir gone; cd gone; rmdir ../gone; node "$1" ${line} 2>&1; echo "exit $?"`, MUSTER);
  expect(inDeleted('status -q')).toBe('0\nexit 0\n');
  expect(inDeleted('add')).toMatch(/^Error: The current folder .*\nexit 1\n$/);
});
