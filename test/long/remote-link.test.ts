import { execFileSync } from 'node:child_process';
import { appendFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { version } from '../../src/client/install.ts';
import { COPY_FOLDER, musterCommand, sshArguments } from '../../src/client/ssh/command.ts';
import { Link } from '../../src/main/remotes/link.ts';
import { GREETING } from '../../src/shared/link-wire.ts';
import { putMusterOnPath, userTerminal } from '../cli/user-terminal.ts';
import { killEngine } from '../messaging/team.ts';
import { createSandbox } from '../rig/sandbox.ts';
import { startSshHost } from '../rig/sshd.ts';
import { standInConfig } from '../rig/stand-in.ts';
import { testSandbox } from '../rig/test-sandbox.ts';

const SHELL = 'env PS1=far: bash --norc';

function openLink({ env }) {
  const link = new Link({ name: 'box', host: 'test-host' }, async () => env);
  onTestFinished(() => link.close());
  return link;
}

/** Changes a file until the test ends. */
function replace(path, text) {
  const before = readFileSync(path);
  onTestFinished(() => writeFileSync(path, before));
  writeFileSync(path, text);
}

describe('with a host added', () => {
  const local = createSandbox({ config: standInConfig() });
  let host, copy;
  const there = (...args) => local.muster(['--host', 'box', ...args]);
  beforeAll(async () => {
    host = await startSshHost({ config: standInConfig() });
    copy = join(host.sandbox.home, COPY_FOLDER);
    await host.addTo(local, 'box');
    putMusterOnPath(local);
  });
  afterAll(async () => {
    await local.dispose();
    await host.dispose();
  });

  async function viewShell(link) {
    const { id, terminalId } = await link.call('session.add', {
      path: host.sandbox.home,
      command: SHELL,
      start: true,
    });
    onTestFinished(() => host.sandbox.call('session.remove', { session: id, force: true }));
    const shown = { text: '', type: (keys) => viewer.input(Buffer.from(keys)) };
    const draw = (bytes) => {
      shown.text = (shown.text + Buffer.from(bytes)).slice(-100_000);
      setImmediate(() => viewer.acknowledge(bytes.length));
    };
    const viewer = await link.viewTerminal(
      terminalId,
      { cols: 90, rows: 20 },
      { paint: draw, write: draw, closed() {} },
    );
    return shown;
  }

  test('arguments, stdin and exit codes pass as they are', async () => {
    const title = `it's "$(touch ran)" \\ \`x\` ! 日本`;
    await local.json('launch', '-t', 'first', '-c', 'stand-in', '--host=box');
    await local.json('remote', 'rename', 'box', 'first', title);
    expect(await local.json('remote', 'sessions')).toMatchObject([{ title, remote: 'box' }]);
    expect((await local.muster(['remote', 'sessions', 'box'])).stdout).toMatch(/^box\n.*日本/s);
    const asked = await local.muster(['ask', title, '--host', 'box'], { input: 'say piped in\n' });
    expect(asked.stdout).toContain('piped in');
    expect(await there('session', 'show', 'nobody')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('nobody'),
    });
    expect(await local.muster(['--host', 'other', 'list'])).toMatchObject({ code: 2 });
    expect((await there('remove', title, '--force')).code).toBe(0);
  });

  test.each(['fish', 'zsh', 'dash'])('%s, as a login shell, passes the command on', (shell) => {
    const command = musterCommand({}, ['--version']);
    const env = { ...host.sandbox.env, ELECTRON_RUN_AS_NODE: '1' };
    expect(execFileSync(shell, ['-c', command], { env, encoding: 'utf8' })).toBe(`${version}\n`);
  });

  test('attach shows a session, and Ctrl+Q leaves it running', async () => {
    await local.json('--host', 'box', 'launch', '-t', 'sh', '-c', SHELL);
    const terminal = userTerminal(local, '/bin/bash', [
      '-c',
      'muster remote attach box sh; echo "exit $?"; read',
    ]);
    await terminal.untilShows('far:');
    terminal.type('stty size\r');
    await terminal.untilShows('30 100');
    terminal.type('\x11');
    await terminal.untilShows('Detached from "sh". It runs on.');
    await terminal.untilShows('exit 0');
  });

  test("a terminal keeps up with a flood, and outlasts the host's engine", async () => {
    const link = openLink(local);
    const shown = await viewShell(link);
    shown.type('seq 3000000; echo end-$((1 + 1))\r');
    await expect.poll(() => shown.text).toContain('end-2');
    await killEngine(host.sandbox);
    await expect.poll(() => (shown.type('\x15echo back-$((1 + 2))\r'), shown.text)).toContain('back-3');
    expect(link.status.state).toBe('connected');
  });

  test('a connection that falls silent is replaced, and its request is made once', async () => {
    const link = openLink(local);
    await link.call('engine.info', {});
    const states = [];
    link.onStatus(({ state }) => states.push(state));
    host.freeze();
    const pressed = link.call('session.press', { session: 'sh', keys: ['x'] }).catch((error) => error);
    await link.call('group.create', { group: 'after-sleep' });
    expect(states).toEqual(['reconnecting', 'connected']);
    expect((await pressed).message).toBe('box does not answer. The request may or may not have reached it.');
  });

  test('another version is named, and an update replaces an older one under running sessions', async () => {
    const { pid, terminalId } = {
      ...(await host.sandbox.call('session.get', { session: 'sh' })),
      ...(await host.sandbox.call('engine.info', {})),
    };
    writeFileSync(join(copy, 'version'), '99.0.0\n');
    for (const args of [
      ['--host', 'box', 'list'],
      ['remote', 'update', 'box'],
    ])
      expect((await local.muster(args)).stderr).toContain(
        `box has Muster 99.0.0, and this is ${version}. Update Muster on this machine.`,
      );

    writeFileSync(join(copy, 'version'), '0.0.1\n');
    const terminal = userTerminal(local, '/bin/bash', ['-c', 'muster --host box list; read']);
    await terminal.untilShows('Error: box has Muster 0.0.1');
    const link = openLink(local);
    await expect(link.call('session.list', {})).rejects.toThrow('Run "muster remote update box"');
    expect(link.status).toMatchObject({ state: 'failed', fault: 'version' });

    for (const args of [['ask'], ['session', 'send']])
      expect((await local.muster([...args, 'box:sh', 'Hello'])).stderr).toMatch(
        /^Error: (Nothing was sent\. )?box has Muster 0\.0\.1.*Run "muster remote update box"; its sessions run on\.\n$/,
      );

    await local.json('remote', 'update');
    link.retryNow();
    await expect.poll(() => link.status.state).toBe('connected');
    expect((await link.call('engine.info', {})).pid).not.toBe(pid);
    expect(await link.call('session.get', { session: 'sh' })).toMatchObject({ terminalId });
  });

  test('a changed host key, and a dead host, are named', async () => {
    replace(join(host.folder, 'known_hosts'), `test-host ${readFileSync(join(host.folder, 'user_key.pub'))}`);
    expect((await there('list')).stderr).toContain('The host key of box has changed');
    host.cut();
    onTestFinished(host.restore);
    expect(await local.muster(['remote', 'sessions'])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('Cannot reach box'),
    });
    expect((await local.muster(['list'])).code).toBe(0);
  });

  test("the user's ssh config cannot forward anything to a host", () => {
    const config = join(host.folder, 'ssh_config');
    replace(config, readFileSync(config));
    appendFileSync(config, 'ForwardAgent yes\nForwardX11 yes\nRemoteForward 9 127.0.0.1:9\nTunnel yes\n');
    // -G only prints the settings.
    const settings = execFileSync(join(local.bin, 'ssh'), ['-G', ...sshArguments('test-host', 'true')], {
      encoding: 'utf8',
    });
    expect(settings.match(/^(forwardagent|forwardx11|remoteforward|tunnel) .*/gm).sort()).toEqual([
      'forwardagent no',
      'forwardx11 no',
      'tunnel false',
    ]);
  });

  test('an agent cannot use a host, and a bad destination is refused', async () => {
    const { id } = await local.call('session.add', { path: local.home, command: 'stand-in' });
    for (const args of [
      ['--host', 'box', 'list'],
      ['remote', 'remove', 'box'],
      ['remote', 'add', 'b', 'test-host'],
    ])
      expect((await local.muster(args, { env: { MUSTER_SESSION_ID: id } })).stderr).toContain(
        'An agent cannot',
      );
    for (const destination of ['-V', 'a b', 'a;b', '$(a)', ''])
      expect((await local.muster(['remote', 'add', '--', 'b', destination])).stderr).toContain(
        'must be user@host',
      );
    expect((await local.muster(['remote', 'add', 'box', 'dev@test-host'])).stderr).toContain(
      'already the name',
    );
  });

  test('removing a host leaves its sessions running', async () => {
    await local.json('remote', 'remove', 'box');
    expect(await local.json('remote', 'list')).toEqual([]);
    expect((await host.sandbox.call('session.get', { session: 'sh' })).terminalId).toBeDefined();
  });
});

test('a host with an old Node is refused, and one with no usable tmux works without it', async () => {
  const host = await startSshHost();
  onTestFinished(host.dispose);
  const local = testSandbox();
  host.trust(local);
  const { sandbox } = host;
  const add = () => local.muster(['remote', 'add', 'box', 'test-host', '--yes']);
  // The probe is given only this folder's programs, as on a bare machine.
  const bare = join(sandbox.root, 'bare');
  execFileSync('/bin/sh', [
    '-c',
    `mkdir ${bare} && ln -s /bin/sed /bin/rm /bin/cat /bin/mktemp /usr/bin/tail ${bare}`,
  ]);
  for (const file of ['.bashrc', '.bash_profile']) writeFileSync(join(sandbox.home, file), `PATH=${bare}\n`);
  expect((await add()).stderr).toContain(
    'box has no Node on the PATH of its login shell. Install Node 22.16',
  );
  writeFileSync(join(bare, 'node'), '#!/bin/sh\necho 18.19.0 /usr/bin/node\n', { mode: 0o755 });
  expect((await add()).stderr).toContain('box has Node 18.19.0. Install Node 22.16');

  for (const file of ['.bashrc', '.bash_profile']) rmSync(join(sandbox.home, file));
  sandbox.script('tmux', 'echo tmux 2.9');
  expect(await add()).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('box has no tmux 3.2 or later'),
  });
  await local.json('--host', 'box', 'launch', '-t', 'sh', '-c', SHELL);
  await expect
    .poll(async () => (await sandbox.call('session.paneText', { session: 'sh' })).text)
    .toContain('far:');
});

test.each([
  ['a request', `echo '{"protocol":1,"id":"1","name":"session.add","input":{}}'`, 'not an answer'],
  ['an endless line', 'head -c 70000000 /dev/zero | tr "\\0" x', 'over 64 MB'],
])('a host that sends %s is hung up on', async (_, sends, cause) => {
  const local = testSandbox();
  local.script('ssh', `echo ${GREETING}; ${sends}; exec cat >/dev/null`);
  const link = openLink(local);
  await expect(link.call('session.press', {})).rejects.toThrow(cause);
});
