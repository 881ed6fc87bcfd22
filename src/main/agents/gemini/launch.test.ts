import { expect, test } from 'vitest';
import { asPrompt, launch } from './launch.ts';

const plan = (userArgs, more = {}) =>
  launch({ extraFolders: [], userArgs, conversation: { kind: 'new' }, ...more });

test("a resume and a model replace the user's own flags for them, and no others", () => {
  const more = { conversation: { kind: 'resume', id: 'abc' }, model: 'pro' };
  expect(plan(['-r', '--debug', '-m', 'flash', '--session-id=x', '-e', 'none'], more)).toMatchObject({
    args: ['--model=pro', '--resume', 'abc'],
    omittedUserArgs: [0, 2, 3, 4],
  });
});

test("a new session follows the user's choice of conversation, and a subcommand gets nothing", () => {
  expect(plan(['--resume', 'latest'])).toMatchObject({ args: [], omittedUserArgs: [] });
  expect(plan(['mcp', 'list'], { model: 'pro', hookCommand: 'hook' })).toEqual({ args: [] });
});

test('without hooks nothing of ours is passed, and the id is chosen at launch', () => {
  const { args, env, conversationId } = plan(['-e', 'theirs']);
  expect({ args, env }).toEqual({ args: ['--session-id', conversationId], env: {} });
});

test.for([
  ['--help me', '--help me'],
  [' /quit', 'Task: /quit'],
  ['!rm x', 'Task: !rm x'],
  ['@README.md is wrong', '\\@README.md is wrong'],
  ['ask @dev', 'ask @dev '],
  ['open C:\\', 'open C:\\ '],
])('the task %j is typed as %j', ([task, typed]) => {
  expect(asPrompt(task)).toBe(typed);
});

test('extra folders are included, except one that Gemini would split into others', () => {
  expect(
    plan([], { extraFolders: ['/a b', '/c,/etc'] }).args.filter((arg) => arg.includes('include')),
  ).toEqual(['--include-directories=/a b']);
});
