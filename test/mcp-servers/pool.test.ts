import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { ResourceUpdatedNotificationSchema } from '@modelcontextprotocol/sdk/types.js';
import { beforeAll, expect, test } from 'vitest';
import { endProcess, processesMentioning } from '../rig/processes.ts';
import { sharedSandbox } from '../rig/test-sandbox.ts';
import {
  commandLines,
  connect,
  DEMO,
  launcherOf,
  PONG,
  SECRET,
  SECRET_MARK,
  startHttpDemo,
  stdioServer,
} from './demo.ts';

const sandbox = sharedSandbox({
  config: `${stdioServer('demo')}
[mcps.broken]
command = "sh"
args = ["-c", "echo \\"No account for $KEY\\" >&2; exit 7"]
env = { KEY = ${JSON.stringify(SECRET)} }
[mcp_pool]
enabled = true
pool_all = true`,
});
type Session = Awaited<ReturnType<typeof connect>>;
let launcher: string;
let a: Session;
let b: Session;

beforeAll(async () => {
  await sandbox.call('session.add', { title: 'host', command: 'claude' });
  launcher = await launcherOf(sandbox, 'host', 'demo');
  // Both start the pool at once, and both count their requests from the same number.
  [a, b] = await Promise.all([connect(sandbox, launcher, 'a'), connect(sandbox, launcher, 'b')]);
});

const status = async () => (await sandbox.call('mcp.poolStatus', {})).find(({ name }) => name === 'demo');
const hosts = () => processesMentioning(sandbox.root).filter(({ text }) => /\.cjs host /.test(text));
const isAlive = (pid: number) => processesMentioning(sandbox.root).some((process) => process.pid === pid);
const untilHeld = (...labels: string[]) =>
  expect.poll(async () => (await b.state()).held.sort()).toEqual(labels);

test('sessions share one process, which has its own variables and none of theirs', async () => {
  const [ofA, ofB] = await Promise.all([a.state(), b.state()]);
  expect(ofA.pid).toBe(ofB.pid);
  expect(ofA.env).not.toHaveProperty('ONLY_IN');
  expect(await a.call('ping')).toBe(PONG);
  expect(await status()).toMatchObject({ state: 'running', pid: ofA.pid, sessions: 2 });
  expect(commandLines()).not.toContain(SECRET_MARK);
  await expect.poll(hosts).toHaveLength(1);
  const socket = readdirSync(sandbox.paths.sockets).find((name) => /^mcp-.*sock$/.test(name))!;
  expect(statSync(join(sandbox.paths.sockets, socket)).mode & 0o777).toBe(0o600);
});

test('each gets the answers to its own requests, large ones too', async () => {
  const labels = (who: string) => [
    ...Array.from({ length: 50 }, (_, at) => `${who} ${at}`),
    who.padEnd(1_000_000, '日'),
  ];
  const echoAll = (session: Session, who: string) =>
    Promise.all(labels(who).map((label) => session.call('echo', label)));
  expect(await Promise.all([echoAll(a, 'a'), echoAll(b, 'b')])).toEqual([labels('a'), labels('b')]);
});

test('progress and cancellation stay with their session, though the ids are the same', async () => {
  const [c, d] = await Promise.all([connect(sandbox, launcher, 'c'), connect(sandbox, launcher, 'd')]);
  const progress: string[] = [];
  const cancel = new AbortController();
  const ofC = c.call('hold', 'c', {
    signal: cancel.signal,
    onprogress: ({ message }) => progress.push(`c got ${message}`),
  });
  const ofD = d.call('hold', 'd', { onprogress: ({ message }) => progress.push(`d got ${message}`) });
  await untilHeld('c', 'd');
  await expect.poll(() => progress.sort()).toEqual(['c got c', 'd got d']);
  cancel.abort();
  await expect(ofC).rejects.toThrow('abort');
  await untilHeld('d');
  await b.call('release', 'd');
  expect(await ofD).toBe('d');

  // A session that dies has its work cancelled too.
  const orphaned = d.call('hold', 'gone').catch(() => {});
  await untilHeld('gone');
  await Promise.all([c.client.close(), d.client.close(), orphaned]);
  await expect.poll(async () => (await b.state()).cancelled).toEqual(['c', 'gone']);
  expect([...c.faults, ...d.faults]).toEqual([]);
});

test('a crash fails what was under way, and the server comes back with its subscriptions', async () => {
  const updates: string[] = [];
  for (const [who, { client }] of Object.entries({ a, b }))
    client.setNotificationHandler(
      ResourceUpdatedNotificationSchema,
      ({ params }) => void updates.push(`${who} ${params.uri}`),
    );
  await Promise.all([a, b].map(({ client }) => client.subscribeResource({ uri: 'demo:x' })));
  await a.client.unsubscribeResource({ uri: 'demo:x' });
  const { pid } = await a.state();
  const held = a.call('hold', 'doomed').catch(String);
  await untilHeld('doomed');
  await expect(b.call('crash')).rejects.toThrow('exited with code 3');
  expect(await held).toContain('exited with code 3');

  await expect.poll(status).toMatchObject({ state: 'running', restarts: 1, sessions: 2 });
  expect(await a.state()).toMatchObject({
    pid: expect.not.toBeOneOf([pid]),
    subscribed: ['demo:x'],
    held: [],
  });
  await a.call('touch', 'demo:x');
  await b.call('ping');
  expect(updates).toEqual(['b demo:x']);
});

test('the server’s questions go to the session that caused them, and to no other', async () => {
  const held = b.call('hold', 'busy');
  await untilHeld('busy');
  const first = a.call('ask', 'for a');
  await a.call('ping');
  expect([...a.asked, ...b.asked]).toEqual([]);
  await a.call('release', 'busy');
  expect([await first, await held]).toEqual(['a', 'busy']);

  const both = await Promise.all([a.call('ask', 'again for a'), b.call('ask', 'for b')]);
  expect(both).toEqual(['a', 'b']);
  expect([a.asked, b.asked]).toEqual([['for a', 'again for a'], ['for b']]);
  expect([...a.faults, ...b.faults]).toEqual([]);
});

test('it outlives the engine, and comes back at the next request after a stop', async () => {
  const { pid } = await a.state();
  await sandbox.json('shutdown');
  expect((await b.state()).pid).toBe(pid);
  await sandbox.json('mcp', 'server', 'stop', 'demo');
  expect(isAlive(pid)).toBe(false);
  expect(await sandbox.json('mcp', 'server', 'status', 'demo')).toMatchObject({
    servers: [{ status: 'stopped', sessions: 2 }],
  });
  expect(await a.call('ping')).toBe(PONG);
});

test('a server that cannot start says why, without its secrets', async () => {
  const { code, stderr } = await sandbox.muster(['mcp', 'server', 'start', 'broken']);
  expect([code, stderr]).toEqual([1, expect.stringContaining('exited with code 7. No account for (hidden)')]);
  await expect(connect(sandbox, await launcherOf(sandbox, 'host', 'broken'), 'e')).rejects.toThrow('code 7');
});

test('nothing is left after the last session, nor after the pool is killed', async () => {
  const left = () =>
    processesMentioning(sandbox.root).filter(({ text }) => /DEMO_TOKEN|ONLY_IN|\.cjs host /.test(text));
  await a.call('linger');
  await Promise.all([a.client.close(), b.client.close()]);
  const next = await connect(sandbox, launcher, 'next');
  await next.call('linger');
  await expect.poll(hosts).toHaveLength(1);
  endProcess(hosts()[0]!.pid);
  await expect.poll(() => next.transport.pid).toBeNull();
  await expect.poll(left, { interval: 200 }).toEqual([]);

  await sandbox.json('mcp', 'server', 'start', 'demo');
  expect(await status()).toMatchObject({ state: 'running', sessions: 0 });
  await sandbox.json('shutdown');
  await expect.poll(left, { interval: 200 }).toEqual([]);
  const logs = readdirSync(sandbox.paths.runtime).filter((name) => name.endsWith('.log'));
  expect(
    logs.map((name) => readFileSync(join(sandbox.paths.runtime, name), 'utf8').includes('Error')),
  ).toEqual([false]);
});

test('the program behind an address is started once for its sessions, again after a crash, and ends with the last', async () => {
  const probe = await startHttpDemo();
  await probe.stop();
  const { port } = new URL(probe.url);
  const config = (command: string) =>
    `[mcps.web]\nurl = "${probe.url}/open"\n[mcps.web.server]\ncommand = ${JSON.stringify(command)}\nenv = { DEMO_PORT = ${port} }\n`;
  sandbox.writeConfig(config('echo no such token >&2; exit 3'));
  expect((await sandbox.muster(['mcp', 'test', 'web'])).stderr).toContain(
    'exited with code 3. no such token',
  );

  sandbox.writeConfig(`${config('cat')}startup_timeout = 200\n`);
  expect((await sandbox.muster(['mcp', 'test', 'web'])).stderr).toContain('did not answer within 0.2 s');

  sandbox.writeConfig(config(`node ${DEMO} --http --stay`));
  await sandbox.call('mcp.save', {
    name: 'web',
    url: `${probe.url}/open`,
    description: 'Edited',
    replace: true,
  });
  const script = await launcherOf(sandbox, 'host', 'web');
  const [one, two] = await Promise.all([connect(sandbox, script, 'one'), connect(sandbox, script, 'two')]);
  const { pid } = await one.state();
  await one.client.close();
  expect((await two.state()).pid).toBe(pid);

  const isUp = () => fetch(probe.url).then(Boolean, () => false);
  endProcess(pid);
  await expect.poll(isUp).toBe(false);
  const { pid: revived } = await two.state();
  expect(revived).not.toBe(pid);

  // As in a restart, the next session comes while the server is still leaving.
  await two.client.close();
  const three = await connect(sandbox, script, 'three');
  expect((await three.state()).pid).not.toBe(revived);
  await three.client.close();
  await expect.poll(isUp).toBe(false);
});
