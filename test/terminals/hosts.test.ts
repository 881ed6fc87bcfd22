import { execFileSync } from 'node:child_process';
import { appendFileSync, cpSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { installRoot } from '../../src/client/install.ts';
import { REPLY_DEADLINE_MS } from '../../src/main/terminals/errors.ts';
import { usableTmuxVersion } from '../../src/main/terminals/tmux/version.ts';
import { HOSTS, processes, tmuxExecutable, useHost } from './rig.ts';

const echoes = async (rig, id, word) => {
  await rig.host.write(id, Buffer.from(`${word}\r`));
  await rig.untilText(id, `${word}\n${word}`);
};

describe.each(HOSTS)('the %s host', (kind) => {
  test('a query that times out fails, and ends no terminal', async () => {
    const rig = useHost(kind);
    const terminal = await rig.sh('exec cat');
    const pid = rig.hostPid();
    process.kill(pid, 'SIGSTOP');
    vi.useFakeTimers({ toFake: ['setTimeout'], shouldAdvanceTime: true });
    try {
      let outcome;
      rig.host.list().then(
        (list) => (outcome = list),
        (error) => (outcome = error),
      );
      while (!outcome) await vi.advanceTimersByTimeAsync(REPLY_DEADLINE_MS);
      expect(outcome.message).toMatch(/did not answer/);
    } finally {
      vi.useRealTimers();
      process.kill(pid, 'SIGCONT');
    }
    await echoes(rig, terminal.id, 'awake');
    expect(await rig.host.list()).toEqual([terminal]);
    expect(rig.exits).toEqual([]);
  });

  test('terminals, viewers and engines that come and go leave nothing open', async () => {
    const rig = useHost(kind);
    const kept = await rig.sh('exec cat');
    const descriptors = () => readdirSync(`/proc/${pid}/fd`).length;
    const pid = rig.hostPid();
    await echoes(rig, kept.id, 'before');
    const before = { descriptors: descriptors(), processes: rig.ownProcesses().length };
    for (let round = 0; round < 10; round++) {
      const { id } = await rig.sh('exec cat');
      (await rig.view(kept.id)).viewer.close();
      await rig.view(id);
      await rig.host.dispose(id);
      await rig.view(kept.id);
      await rig.reopen();
    }
    await expect.poll(descriptors).toBeLessThanOrEqual(before.descriptors);
    await expect.poll(() => rig.ownProcesses().length).toBe(before.processes);
    expect(rig.exits).toEqual([]);
    expect(rig.warnings).toEqual([]);
  });

  test('a program holds no other terminal’s pty, and no signal is blocked or ignored for it', async () => {
    const rig = useHost(kind);
    await rig.sh('exec cat');
    const { id } = await rig.sh(
      `for fd in $(seq 3 9) ; do (: >&$fd) 2>/dev/null && echo "open $fd"; done; ls -l /dev/fd/ | grep -c ptmx; yes | head -1; kill -INT $$`,
    );
    expect(await rig.untilExit(id)).toEqual({ id, signal: 2 });
    expect(await rig.text(id)).toBe('0\ny');
  });

  test('its socket is its owner’s alone', async () => {
    const rig = useHost(kind);
    await rig.sh('exec cat');
    const sockets = readdirSync(rig.folder, { recursive: true }).filter((name) => name.endsWith('.sock'));
    expect(sockets.map((name) => statSync(join(rig.folder, name)).mode & 0o077)).toEqual([0]);
  });
});

describe('tmux', () => {
  test.each([
    ['tmux 3.1c', undefined],
    ['tmux 3.2a', '3.2a'],
    ['tmux next-3.10', '3.10'],
    ['something else', undefined],
  ])('%j counts as version %s', async (printed, version) => {
    const file = join(useHost('tmux').folder, 'tmux');
    writeFileSync(file, `#!/bin/sh\necho '${printed}'`, { mode: 0o755 });
    expect(await usableTmuxVersion(file)).toBe(version);
    expect(await usableTmuxVersion(`${file}-missing`)).toBeUndefined();
  });

  test('a server that dies under a list and a disposal fails neither', async () => {
    const rig = useHost('tmux');
    const { id } = await rig.sh('exec cat');
    const server = Number(rig.tmux('display', '-p', '#{pid}'));
    process.kill(server, 'SIGSTOP');
    const requests = Promise.all([rig.host.list(), rig.host.dispose(id)]);
    await new Promise(setImmediate);
    process.kill(server, 'SIGKILL');
    expect(await requests).toEqual([[], undefined]);
  });

  test('killed clients and a deleted socket cost no terminal, viewer or observer', async () => {
    const rig = useHost('tmux');
    const terminal = await rig.sh('exec cat');
    let screen;
    rig.host.observe(terminal.id, { onScreen: (next) => (screen = next) });
    const view = await rig.view(terminal.id);
    await view.untilPainted();
    const clients = rig.tmux('list-clients', '-F', '#{client_pid}').split('\n').map(Number);
    rmSync(join(rig.folder, 'tmux.sock'));
    for (const pid of clients) process.kill(pid, 'SIGKILL');
    await expect
      .poll(
        () =>
          rig.ownProcesses().filter(({ pid, parent }) => parent === process.pid && !clients.includes(pid))
            .length,
      )
      .toBeGreaterThanOrEqual(2);
    view.type('again\r');
    await expect.poll(() => view.text()).toBe('again\nagain');
    await expect.poll(() => screen.lines).toContain('again');
    expect(await rig.host.list()).toEqual([terminal]);
    expect(rig.exits).toEqual([]);
  });

  test('keys, screens and the exit follow the program when its window is split', async () => {
    const rig = useHost('tmux');
    const terminal = await rig.sh('exec cat');
    const view = await rig.view(terminal.id);
    rig.tmux('split-window', '-b', '-t', `=${terminal.id}:`, 'echo intruder; exec cat');
    await echoes(rig, terminal.id, 'mine');
    await expect.poll(() => [view.text(), view.terminal.rows < 24]).toEqual(['mine\nmine', true]);
    expect(await rig.host.list()).toEqual([terminal]);
    view.type('\x04');
    expect(await rig.untilExit(terminal.id)).toEqual({ id: terminal.id, code: 0 });
  });

  test('the exit is reported when the pane’s own script is killed', async () => {
    const rig = useHost('tmux');
    const { id, pid } = await rig.sh('echo ready; exec cat');
    await rig.untilText(id, 'ready');
    process.kill(processes().find((entry) => entry.pid === pid).parent, 'SIGKILL');
    expect(await rig.untilExit(id)).not.toHaveProperty('code');
    expect(await rig.text(id)).toBe('ready');
  });

  test.each(['program', 'pane’s script'])(
    'a viewer can leave when the %s was killed with focus reports on, its screen is kept, and the other terminals live',
    async (victim) => {
      const rig = useHost('tmux');
      const { id, pid } = await rig.sh(
        `stty -echo; printf '\\033[?1049h\\033[?1004h\\033[31m'; echo ready; exec cat`,
      );
      const view = await rig.view(id);
      await rig.untilText(id, 'ready');
      await view.untilPainted();
      const other = await rig.sh('exec cat');
      process.kill(
        victim === 'program' ? pid : processes().find((entry) => entry.pid === pid).parent,
        'SIGKILL',
      );
      await rig.untilExit(id);
      await expect.poll(() => rig.tmux('display', '-p', '-t', `=${id}:`, '#{@ended}')).toBe('1');
      expect(await rig.text(id)).toBe('ready');
      await rig.host.dispose(id);
      await echoes(rig, other.id, 'alive');
    },
  );

  test('the user’s own configuration and server play no part', async () => {
    const rig = useHost('tmux');
    const config = join(rig.folder, '.tmux.conf');
    writeFileSync(config, 'set -g base-index 1\nset -g history-limit 7\n');
    const theirs = (...args) =>
      execFileSync(tmuxExecutable, ['-S', join(rig.folder, 'theirs'), '-f', config, ...args], {
        encoding: 'utf8',
        env: {},
      });
    theirs('new-session', '-d', '-s', 'work', 'exec cat');
    onTestFinished(() => void theirs('kill-server'));
    appendFileSync(config, 'set -g destroy-unattached on\n');
    vi.stubEnv('HOME', rig.folder);
    vi.stubEnv('TMUX', `${join(rig.folder, 'theirs')},1,0`);
    onTestFinished(() => void vi.unstubAllEnvs());
    const state = () => theirs('show', '-g', ';', 'list-keys', ';', 'list-sessions');
    const before = state();
    const terminal = await rig.sh('exec cat');
    expect(await rig.reopen()).toEqual([terminal]);
    await echoes(rig, terminal.id, '日本語');
    expect(rig.tmux('show', '-gv', 'base-index')).toBe('0');
    expect(state()).toBe(before);
  });
});

describe('the pty host', () => {
  test('an old version keeps its terminals until they end, while new ones go to the new version', async () => {
    const rig = useHost('pty');
    const oldRoot = join(rig.folder, 'old-app');
    cpSync(join(installRoot, 'out', 'pty-host'), join(oldRoot, 'out', 'pty-host'), { recursive: true });
    appendFileSync(join(oldRoot, 'out', 'pty-host', 'index.cjs'), '\n// An earlier build.\n');
    await rig.reopen(undefined, { installRoot: oldRoot });
    const old = await rig.sh('exec cat');
    const oldHost = rig.hostPid();

    expect(await rig.reopen(async () => rmSync(oldRoot, { recursive: true }))).toEqual([old]);
    const current = await rig.sh('exec cat');
    expect(rig.ownProcesses()).toHaveLength(2);
    await echoes(rig, old.id, 'old');
    await rig.host.dispose(old.id);
    await expect.poll(() => rig.ownProcesses().map(({ pid }) => pid === oldHost)).toEqual([false]);
    await echoes(rig, current.id, 'current');
    await rig.host.dispose(current.id);
    await expect.poll(rig.ownProcesses).toEqual([]);
  });
});
