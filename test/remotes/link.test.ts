import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { Link } from '../../src/main/remotes/link.ts';
import { installAgent } from '../rig/agents/index.ts';
import { done, gate, say, startMockModel } from '../rig/mock-model/index.ts';
import { processesMentioning } from '../rig/processes.ts';
import { startSshHost } from '../rig/sshd.ts';
import { createSandbox } from '../rig/sandbox.ts';

const local = createSandbox();
let host, model, project;
beforeAll(async () => {
  host = await startSshHost();
  host.trust(local);
  model = await startMockModel();
  project = host.sandbox.project('app');
  installAgent(host.sandbox, 'claude', model, { trusted: [project] });
  writeFileSync(join(host.sandbox.home, '.bashrc'), 'printf "Welcome, with no line end"\n');
});
afterAll(async () => {
  await local.dispose();
  await host.dispose();
  await model.close();
});

function openLink() {
  const link = new Link({ name: 'box', host: 'test-host' }, async () => local.env);
  onTestFinished(() => link.close());
  return link;
}

test('a host is added only once Muster may be copied there', async () => {
  const asked = await local.muster(['remote', 'add', 'box', 'test-host']);
  expect(asked.stderr).toMatch(/box does not have Muster yet.*pass --yes/s);
  expect(await local.json('remote', 'list')).toEqual([]);
  expect(existsSync(join(host.sandbox.home, '.local'))).toBe(false);

  expect(await local.json('remote', 'add', 'box', 'test-host', '--yes')).toMatchObject({ warnings: [] });
  expect(readFileSync(local.paths.config, 'utf8')).toContain('host = "test-host"');
});

test('calls, pushes and a terminal share one connection, and carry on after a cut', async () => {
  const link = openLink();
  const pushes = [];
  link.subscribe((push) => pushes.push(push));
  const add = () =>
    link.callWith({ requestId: 'once' })('session.add', {
      path: host.sandbox.home,
      command: 'env PS1=far: bash --norc',
      start: true,
    });
  const { id, terminalId } = await add();
  await expect.poll(() => JSON.stringify(pushes)).toContain(id);
  let screen = '';
  const draw = (bytes) => {
    screen += Buffer.from(bytes).toString();
    setImmediate(() => viewer.acknowledge(bytes.length));
  };
  const viewer = await link.viewTerminal(
    terminalId,
    { cols: 90, rows: 20 },
    { paint: draw, write: draw, closed: () => (screen = 'closed') },
  );
  viewer.input(Buffer.from('stty size\r'));
  await expect.poll(() => screen).toContain('20 90');

  host.cut();
  await expect.poll(() => link.status.state).toBe('reconnecting');
  await expect(link.call('session.list', {})).rejects.toMatchObject({ code: 'HOST_UNAVAILABLE' });
  viewer.input(Buffer.from('echo late\r'));
  screen = '';
  host.restore();
  await expect.poll(() => screen).toContain('20 90');
  viewer.input(Buffer.from('echo $((6 * 7))x\r'));
  await expect.poll(() => screen).toContain('42x');
  expect(screen).not.toContain('late');

  expect((await add()).id).toBe(id);
  expect(await link.call('session.list', {})).toHaveLength(1);
  await link.call('session.remove', { session: id, force: true });
  await expect.poll(() => screen).toBe('closed');
});

test("a real agent's turn outlasts a cut, and its DONE comes once after reconnecting", async () => {
  writeFileSync(join(host.sandbox.home, '.bashrc'), '');
  const midTurn = gate();
  model.on('fix the login', [say('Looking.'), midTurn, done('ok', 'Login fixed')]);
  const launch = ['launch', '~/app', '-t', 'api', '-c', 'claude', '-m', 'fix the login', '--host', 'box'];
  expect(await local.muster(launch, { env: { LOCAL_SECRET: 'stays-here' } })).toMatchObject({ code: 0 });
  await midTurn.reached;
  const link = openLink();
  const { latest } = await link.call('wait.events', { patienceMs: 0 });
  const heard = link.call('wait.events', { after: latest, patienceMs: 60_000 });
  expect(await link.call('session.get', { session: 'api' })).toMatchObject({ path: project });

  host.cut();
  await expect.poll(() => link.status.state).toBe('reconnecting');
  midTurn.release();
  await host.sandbox.untilState('api', 'finished');
  host.restore();

  const completion = { status: 'ok', summary: 'Login fixed' };
  expect((await heard).events).toMatchObject([{ kind: 'finished', completion }]);
  expect(await local.json('--host', 'box', 'events')).toMatchObject([{ done_summary: 'Login fixed' }]);
  expect(model.requests.filter(({ prompt }) => prompt.includes('fix the login'))).toHaveLength(1);
  const leaks = processesMentioning('stays-here').filter(({ text }) => text.includes(host.sandbox.home));
  expect(leaks).toEqual([]);
});

test('an unknown host key and a refused login are each named', async () => {
  for (const [file, message] of [
    ['known_hosts', 'ssh does not know the host key of box. Run "ssh test-host" once'],
    ['authorized_keys', 'box refused the login.'],
  ]) {
    const path = join(host.folder, file);
    const before = readFileSync(path);
    writeFileSync(path, '');
    const { code, stderr } = await local.muster(['--host', 'box', 'list']);
    writeFileSync(path, before);
    expect([code, stderr]).toEqual([1, expect.stringContaining(message)]);
  }
});
