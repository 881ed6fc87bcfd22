import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { existsSync, mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Terminal } from '@xterm/headless';
import { expect, onTestFinished } from 'vitest';
import which from 'which';
import { installRoot } from '../../src/client/install.ts';
import { createPtyHost } from '../../src/main/terminals/pty/pty-host.ts';
import { createTmuxHost } from '../../src/main/terminals/tmux/tmux-host.ts';
import { RESET } from '../../src/shared/terminal-port.ts';
import { applyUnicodeWidths } from '../../src/shared/unicode-widths.ts';

export const HOSTS = ['tmux', 'pty'];
export const SIZE = { cols: 80, rows: 24 };

/** Set MUSTER_TEST_TMUX to run the suite against another build of tmux. */
export const tmuxExecutable = process.env.MUSTER_TEST_TMUX ?? which.sync('tmux');

export function processes() {
  const table = execFileSync('ps', ['-eww', '-o', 'pid=,ppid=,stat=,args='], {
    encoding: 'utf8',
    maxBuffer: 1e8,
  });
  return table
    .split('\n')
    .map((line) => /^\s*(\d+)\s+(\d+)\s+(\S+)\s+(.*)/.exec(line))
    .filter((match) => match && !match[3].startsWith('Z'))
    .map((match) => ({ pid: Number(match[1]), parent: Number(match[2]), args: match[4] }));
}

export const isAlive = (pid) => processes().some((entry) => entry.pid === pid);

/** A viewer that draws into a real terminal emulator, as the window does. */
async function openViewer(host, id, size) {
  const terminal = new Terminal({ ...size, scrollback: 100_000, allowProposedApi: true, logLevel: 'off' });
  applyUnicodeWidths(terminal);
  const seen = { paints: [], streamedBytes: 0, closed: false };
  let stalled = false;
  let owed = 0;
  let viewer;
  const settle = () => {
    if (stalled || !viewer) return;
    const count = owed;
    owed = 0;
    viewer.acknowledge(count);
  };
  const draw = (bytes) =>
    terminal.write(bytes, () => {
      owed += bytes.length;
      settle();
    });
  viewer = await host.view(id, size, {
    paint(snapshot, { cols, rows }) {
      seen.paints.push(Buffer.from(snapshot).toString());
      terminal.write(RESET, () => terminal.resize(cols, rows));
      draw(snapshot);
    },
    write(output) {
      seen.streamedBytes += output.length;
      draw(output);
    },
    closed: () => (seen.closed = true),
  });
  settle();
  const rows = (buffer = terminal.buffer.active) =>
    Array.from({ length: buffer.length }, (_, row) => buffer.getLine(row).translateToString(true).trimEnd());
  return {
    viewer,
    terminal,
    seen,
    rows,
    screen: () => rows().slice(-terminal.rows),
    text: () => rows().join('\n').trimEnd(),
    type: (text) => viewer.input(Buffer.from(text)),
    stall(value) {
      stalled = value;
      settle();
    },
    /** Until the screen and the history have both been painted and drawn. */
    async untilPainted() {
      await expect.poll(() => seen.paints.length).toBeGreaterThanOrEqual(2);
      await new Promise((resolve) => terminal.write('', resolve));
    },
  };
}

/** A host of the given kind in a scratch folder. The test fails if any of its processes outlives it. */
export function useHost(kind) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'muster-host-')));
  const socket = join(folder, 'tmux.sock');
  const warnings = [];
  const exits = [];
  const create = (overrides = {}) => {
    const common = { runtimeFolder: join(folder, 'runtime'), warn: (message) => warnings.push(message) };
    const host =
      kind === 'tmux'
        ? createTmuxHost({ ...common, executable: tmuxExecutable, socket, ...overrides })
        : createPtyHost({ ...common, socketFolder: join(folder, 'run'), installRoot, ...overrides });
    host.onExit((id, exit) => exits.push({ id, ...exit }));
    return host;
  };
  const rig = {
    folder,
    warnings,
    exits,
    host: create(),
    ownProcesses: () => processes().filter(({ args }) => args.includes(folder)),
    /** The tmux server, or the process that holds the ptys. */
    hostPid: () =>
      kind === 'tmux'
        ? Number(rig.tmux('display', '-p', '#{pid}'))
        : rig.ownProcesses().find(({ args }) => args.includes('index.cjs')).pid,
    tmux: (...args) =>
      execFileSync(tmuxExecutable, ['-N', '-S', socket, ...args], { encoding: 'utf8', env: {} }).trim(),
    /** As when one engine ends and the next one starts. */
    async reopen(meanwhile = async () => {}, overrides = {}) {
      await rig.host.close();
      await meanwhile();
      rig.host = create(overrides);
      return rig.host.list();
    },
    spawn: (spec) =>
      rig.host.spawn({
        id: randomUUID(),
        cwd: folder,
        env: { PATH: '/usr/bin:/bin', TERM: 'xterm-256color' },
        size: SIZE,
        scrollback: 10_000,
        ...spec,
      }),
    sh: (script, spec = {}) => rig.spawn({ argv: ['/bin/sh', '-c', script], ...spec }),
    text: (id) => rig.host.text(id, { colors: false }),
    untilText: (id, text) => expect.poll(() => rig.text(id)).toContain(text),
    async untilExit(id) {
      await expect.poll(() => exits.some((exit) => exit.id === id)).toBe(true);
      return exits.find((exit) => exit.id === id);
    },
    file: (name) => (existsSync(join(folder, name)) ? readFileSync(join(folder, name), 'utf8') : undefined),
    view: (id, size = SIZE) => openViewer(rig.host, id, size),
  };
  onTestFinished(async () => {
    for (const { id } of await rig.reopen()) await rig.host.dispose(id);
    await rig.host.close();
    await expect.poll(rig.ownProcesses).toEqual([]);
    rmSync(folder, { recursive: true });
  });
  return rig;
}
