import fc from 'fast-check';
import { parse } from 'smol-toml';
import { expect, test } from 'vitest';
import type { LaunchRequest } from '../adapter.ts';
import { codex } from './codex.ts';
import { hooksOverride } from './hook-config.ts';

const launch = (request: Partial<LaunchRequest>) =>
  codex.launch({
    cwd: '/app',
    env: {},
    userArgs: [],
    conversation: { kind: 'new' },
    installFile: String,
    ...request,
  });

test('without hooks only embedded mode is added, and only once', () => {
  expect(launch({}).args).toEqual(['--no-daemon']);
  expect(launch({ userArgs: ['--no-daemon'] }).args).toEqual([]);
});

test('a subcommand that is not interactive gets no flags', () => {
  expect(launch({ userArgs: ['-m', 'resume', 'login'], hookCommand: 'hook' }).args).toEqual([]);
});

test('the session’s conversation and model replace those that the user’s arguments choose', () => {
  const userArgs = ['@openai/codex', 'resume', '--last', '-m', 'old', '--search'];
  const conversation = { kind: 'resume', id: 'own', transcriptPath: '' } as const;
  expect(launch({ userArgs, conversation, model: 'new' })).toMatchObject({
    args: ['--no-daemon', '--model=new', '--cd', '/app', 'resume', 'own'],
    omittedUserArgs: [1, 2, 3, 4],
  });
});

test('any hook command survives as TOML, behind the user’s hooks and beside their trust', () => {
  const users = [
    'hooks={state={theirs={trusted_hash="x"}}}',
    'hooks.Stop=[{hooks=[{command="a=b"}]}]',
    'model=o',
  ];
  const property = fc.property(fc.string({ unit: 'grapheme' }), (command) => {
    expect(parse(hooksOverride(command, users)).hooks).toMatchObject({
      Stop: [{ hooks: [{ command: 'a=b' }] }, { hooks: [{ command }] }],
      state: { theirs: { trusted_hash: 'x' }, '/<session-flags>/config.toml:stop:1:0': {} },
    });
  });
  fc.assert(property, { seed: 1 });
});

test('hooks that are not a list are refused', () => {
  expect(() => hooksOverride('hook', ['hooks.Stop=[{'])).toThrow('Fix or drop it');
});

test.for([
  ['node /usr/bin/codex resume 1', true],
  ['/opt/vendor/codex -c a=b', true],
  ['codex app-server --managed-daemon', false],
  ['vim codex', false],
] as const)('%s is an agent: %s', ([line, isAgent]) => {
  expect(codex.isProcess?.(line.split(' '))).toBe(isAgent);
});
