import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import xterm from '@xterm/headless';
import { spawn } from 'node-pty';
import { expect, onTestFinished } from 'vitest';
import { MUSTER, type Sandbox } from '../rig/sandbox.ts';

export function putMusterOnPath(sandbox: Sandbox) {
  symlinkSync(MUSTER, join(sandbox.bin, 'muster'));
}

/** A terminal of the user's own, which answers queries as a real one does. It ends with the test. */
export function userTerminal(sandbox: Sandbox, program: string, args: string[]) {
  const size = { cols: 100, rows: 30 };
  const emulator = new xterm.Terminal({ ...size, allowProposedApi: true });
  const env = { ...sandbox.env, TERM: 'xterm-256color', PS1: 'user> ' };
  const pty = spawn(program, args, { ...size, cwd: sandbox.home, env });
  const exited = new Promise((resolve) => pty.onExit(resolve));
  pty.onData((data) => emulator.write(data));
  emulator.onData((data) => pty.write(data));
  onTestFinished(async () => {
    // fish can outlive a SIGHUP. What the shell runs still gets one, from the terminal.
    pty.kill('SIGKILL');
    await exited;
  });
  const screen = () => {
    const { active } = emulator.buffer;
    return Array.from({ length: active.length }, (_, row) => active.getLine(row)!.translateToString(true))
      .join('\n')
      .trimEnd();
  };
  return {
    emulator,
    screen,
    pid: pty.pid,
    type: (text: string) => pty.write(text),
    untilShows: (text: string) => expect.poll(screen).toContain(text),
    resize(cols: number, rows: number) {
      emulator.resize(cols, rows);
      pty.resize(cols, rows);
    },
  };
}
