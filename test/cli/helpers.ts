import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { expect } from 'vitest';
import type { Sandbox } from '../rig/sandbox.ts';

export const HOSTS = ['tmux', 'pty'];

export const hostConfig = (host: string) => `[terminal]\nhost = "${host}"\n`;

/** What `muster` returns for a failure whose message holds `cause`. */
export const refusal = (cause: string | RegExp, code = 1) => ({
  code,
  stdout: '',
  stderr: typeof cause === 'string' ? expect.stringContaining(cause) : expect.stringMatching(cause),
});

/** Adds a session in the home folder and starts it. */
export async function launch(sandbox: Sandbox, title: string, command: string) {
  await sandbox.json('add', '-t', title, '-c', command);
  return sandbox.json('session', 'start', title);
}

export async function pane(sandbox: Sandbox, session: string) {
  return (await sandbox.muster(['session', 'output', session, '--pane'])).stdout;
}

export async function untilPaneShows(sandbox: Sandbox, session: string, text: string) {
  await expect.poll(async () => (await sandbox.call('session.paneText', { session })).text).toContain(text);
}

/** The text of a file that a session writes, once its last line is whole. */
export async function untilWritten(file: string) {
  const read = () => (existsSync(file) ? readFileSync(file, 'utf8') : '');
  await expect.poll(read).toMatch(/\n$/);
  return read().trimEnd();
}

export async function titles(sandbox: Sandbox, ...flags: string[]) {
  return (await sandbox.json<{ title: string }[]>('list', ...flags)).map(({ title }) => title);
}

export async function enginePid(sandbox: Sandbox) {
  return (await sandbox.call('engine.info', {})).pid;
}

/** A zombie has ended, though it can still be signalled. */
export function isRunning(pid: number | string) {
  const table = execFileSync('ps', ['-ax', '-o', 'pid=,stat='], { encoding: 'utf8' });
  return new RegExp(`^\\s*${pid} +[^Z ]`, 'm').test(table);
}

/** Runs a shell line with the sandbox's environment, and returns its output. */
export function shell(sandbox: Sandbox, line: string, ...args: string[]) {
  return execFileSync('/bin/bash', ['-c', line, 'bash', ...args], {
    cwd: sandbox.home,
    env: sandbox.env,
    encoding: 'utf8',
  });
}

/** Asks Muster's own tmux server. */
export function tmux(sandbox: Sandbox, ...args: string[]) {
  return shell(sandbox, 'tmux -S "$@"', sandbox.paths.tmuxSocket, ...args).trimEnd();
}

/** A tool that shows a prompt and repeats each line that it is given. */
export const PARROT_SCRIPT = `while printf 'parrot> ' && IFS= read -r line; do printf 'heard [%s]\\n' "$line"; done`;
export const PARROT_CONFIG = '[tools.parrot]\ncommand = "parrot"\nprompt_patterns = ["parrot> "]\n';
