import { expect, test } from 'vitest';
import type { LaunchRequest } from '../adapter.ts';
import { launch } from './launch.ts';

const plan = (request: Partial<LaunchRequest>) =>
  launch({
    extraFolders: [],
    cwd: '/',
    env: {},
    userArgs: [],
    conversation: { kind: 'new' },
    installFile: (name) => `/run/${name}`,
    ...request,
  });
const withHooks = (env: Record<string, string>) => plan({ env, hookCommand: 'hook' }).env;
const PLUGIN = '"file:///run/opencode/turns.mjs"';

test('without hooks nothing is added', () => {
  expect(plan({})).toMatchObject({ args: [], env: undefined });
});

test.each([
  ['--help', '--help'],
  ['run', 'run'],
  ['/init', ' /init'],
  ['exit', '"exit"'],
  ['see @a', 'see @a '],
])('the task %j stays a prompt', (task, prompt) => {
  expect(plan({ task })).toMatchObject({ args: [`--prompt=${prompt}`], passesTask: true });
});

test.each([[['-c']], [['--session=ses_1']], [['attach', 'url']]])('with %j the task is typed', (userArgs) => {
  const { args, passesTask } = plan({ task: 'go', userArgs });
  expect([args, passesTask]).toEqual([[], undefined]);
});

test("a resume replaces the user's own way to begin", () => {
  const userArgs = ['-s', 'ses_old', '--agent', 'plan', '--fork', '--prompt=hi'];
  expect(plan({ userArgs, model: 'a/b', conversation: { kind: 'resume', id: 'ses_1' } })).toMatchObject({
    args: ['--model=a/b', '--session', 'ses_1'],
    omittedUserArgs: [0, 1, 4, 5],
    leavesStartScreen: true,
  });
});

test.each([
  ['', `{"plugin": [${PLUGIN}]}`],
  ['\uFEFF{"plugin":["mine"]}\r\n', `{"plugin":["mine",${PLUGIN}]}`],
  [
    '{/* c */"mcp":{env:MCP},"plugin":["{env:P}"],}',
    `{/* c */"mcp":{env:MCP},"plugin":["{env:P}",${PLUGIN}],}`,
  ],
])("adds the plugin to the user's %j", (own, merged) => {
  expect(withHooks({ OPENCODE_CONFIG_CONTENT: own })?.OPENCODE_CONFIG_CONTENT).toBe(merged);
});

test.each(['{"a":', '[]', '{"plugin":"x"}'])('refuses the configuration %s', (own) => {
  expect(() => withHooks({ OPENCODE_CONFIG_CONTENT: own })).toThrow('OPENCODE_CONFIG_CONTENT');
});

test("the user's own variables are neither replaced nor removed", () => {
  const added = withHooks({ NPM_CONFIG_FETCH_RETRIES: '9', OPENCODE_TUI_CONFIG: '/mine.json' });
  expect(JSON.stringify(added)).not.toMatch(/retries|TUI_CONFIG/);
});
