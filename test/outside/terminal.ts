import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, vi } from 'vitest';
import type { MockModel } from '../rig/mock-model/index.ts';
import type { Sandbox } from '../rig/sandbox.ts';

export const READY = {
  claude: 'manual mode on',
  codex: 'mock-model default',
  gemini: 'Type your message',
  opencode: 'Ask anything',
  pi: '(auto)',
};

/** The user's own tmux server, of which Muster knows nothing. */
export function ownTmux(sandbox: Sandbox) {
  const socket = join(sandbox.root, 'own-tmux.sock');
  const tmux = (...args: string[]) =>
    execFileSync('tmux', ['-S', socket, '-f', '/dev/null', ...args], { env: sandbox.env, encoding: 'utf8' });
  let count = 0;

  /** Runs a line in a new terminal, which stays open afterwards. */
  function open(folder: string, line: string) {
    const name = `terminal-${++count}`;
    const script = `${line}; echo "exited with $?"; read`;
    tmux('new-session', '-d', '-s', name, '-x', '160', '-y', '50', '-c', folder, 'bash', '-lc', script);
    const screen = () => tmux('capture-pane', '-p', '-t', `=${name}:`);
    const press = (...keys: string[]) => tmux('send-keys', '-t', `=${name}:`, ...keys);
    const untilShown = (text: string) =>
      vi.waitFor(() => expect(screen()).toContain(text), { timeout: 60_000 });

    async function prompt(model: MockModel, text: string) {
      tmux('set-buffer', text, ';', 'paste-buffer', '-p', '-t', `=${name}:`);
      await untilShown(text);
      // The CLIs ignore an Enter that closely follows a paste.
      const isTaken = () => expect(!!model.requestFor(text) || !!press('Enter')).toBe(true);
      await vi.waitFor(isTaken, { interval: 300, timeout: 30_000 });
    }
    return { screen, press, untilShown, prompt };
  }

  return { open, close: () => void (count > 0 && tmux('kill-server')) };
}

export interface Row {
  id: string;
  pid: number;
  [key: string]: unknown;
}

export async function agentsIn(sandbox: Sandbox, path: string) {
  return (await sandbox.json<{ agents: Row[] }>('agent', 'find', '--path', path)).agents;
}
