import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { Link } from '../../src/main/remotes/link.ts';
import { startSshHost } from '../rig/sshd.ts';
import { createSandbox } from '../rig/sandbox.ts';

const local = createSandbox();
let host;
beforeAll(async () => {
  host = await startSshHost();
  host.trust(local);
  writeFileSync(join(host.sandbox.home, '.bashrc'), 'printf "Welcome, with no line end"\n');
});
afterAll(async () => {
  await local.dispose();
  await host.dispose();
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
