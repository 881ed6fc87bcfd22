import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { createClient } from '../../src/client/client.ts';
import { homePaths } from '../../src/client/home.ts';
import { startDesktop, type Desktop } from '../rig/desktop/virtual-desktop.ts';
import { processesMentioning } from '../rig/processes.ts';
import { testSandbox } from '../rig/test-sandbox.ts';

const ROOT = join(import.meta.dirname, '..', '..');
const DEMO = ['scripts/run.mjs', 'scripts/demo.ts'];

let desktop: Desktop;
beforeAll(async () => {
  desktop = await startDesktop();
});
afterAll(() => desktop.stop());

/** Runs the demo as `npm run demo` does, for a user whose home is a sandbox. */
function runDemo(...args: string[]) {
  const user = testSandbox();
  const env = { ...user.env, ...desktop.env, MUSTER_HOME: user.paths.root };
  const demo = spawn('node', [...DEMO, ...args], { cwd: ROOT, env, detached: true });
  const exited = once(demo, 'exit');
  let output = '';
  for (const stream of [demo.stdout, demo.stderr]) stream.on('data', (text) => (output += text));

  return {
    demoFolders: () => readdirSync(user.env.TMPDIR),
    pressCtrlC: () => process.kill(-demo.pid, 'SIGINT'),
    async untilOpen() {
      await expect.poll(() => output, { timeout: 60_000 }).toContain('The demo is open');
      const home = /open, in (.+)\. Quit/.exec(output)[1];
      const client = createClient(homePaths({ HOME: home }));
      onTestFinished(client.close);
      await expect.poll(() => client.call('engine.info', {})).toMatchObject({ mode: 'desktop' });
      const { pid } = await client.call('engine.info', {});
      await expect.poll(() => desktop.windowsOf(pid)).toHaveLength(1);
      expect(dirname(dirname(home))).toBe(user.env.TMPDIR);
      return client;
    },
    async untilCleanedUp() {
      expect([(await exited)[0], output]).toEqual([0, expect.stringContaining('its folder is deleted')]);
      expect(readdirSync(user.env.TMPDIR)).toEqual([]);
      expect(processesMentioning(user.root)).toEqual([]);
      expect(existsSync(user.paths.root)).toBe(false);
    },
  };
}

test('the demo opens with stand-ins in every state, and quitting the app removes it all', async () => {
  const demo = runDemo();
  const client = await demo.untilOpen();
  const { sessions, groups, layout, problems } = await client.call('workspace.get', {});
  const states = new Set(sessions.map(({ state, completion }) => completion?.status ?? state));
  expect(states).toEqual(new Set(['working', 'blocked', 'ok', 'fail', 'idle', 'failed']));
  expect(groups.map(({ path }) => path)).toContain('backend/auth');
  expect(layout?.tabs[0]?.root.type).toBe('split');
  expect(problems).toEqual([]);
  for (const { id } of sessions.filter(({ tool }) => tool !== 'shell')) {
    expect((await client.call('session.paneText', { session: id })).text).toContain('Stand-in agent');
  }
  client.close();
  await desktop.tray.choose('Quit');
  await demo.untilCleanedUp();
});

test('Ctrl+C removes it all too', async () => {
  const demo = runDemo('--sessions', '2');
  const client = await demo.untilOpen();
  expect(await client.call('session.list', {})).toHaveLength(2);
  demo.pressCtrlC();
  await demo.untilCleanedUp();
});

test('so does Ctrl+C before the app opens', async () => {
  const demo = runDemo('--sessions', '100');
  await expect.poll(demo.demoFolders).toHaveLength(1);
  demo.pressCtrlC();
  await demo.untilCleanedUp();
});

test.each([
  [['--sessions', '0'], 'from 1 to 100'],
  [[], 'no display'],
])('with %j and no display it says "%s"', (args, message) => {
  const { status, stderr } = spawnSync('node', [...DEMO, ...args], { cwd: ROOT, env: testSandbox().env });
  expect([status, String(stderr)]).toEqual([1, expect.stringContaining(message)]);
});
