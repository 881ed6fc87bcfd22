// Drives clideck 1.26.3: its server on plain Node, and its page in a bare Electron window.
import { type ChildProcess, spawn } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Terminal } from '@xterm/xterm';
import { ended, until } from '../../test/rig/desktop.ts';
import { ownProcessesOf } from '../rig/usage.ts';
import { type Window, WINDOW_SIZE } from '../rig/window.ts';
import type { PeerPage } from './page.ts';
import { Peer } from './peer.ts';

/** The port is fixed. It is free, since the benchmark has a network of its own. */
const URL = 'http://127.0.0.1:4000';

interface Client {
  state: { ws?: WebSocket; terms: Map<string, { term: Terminal }> };
  send(message: object): void;
}

/** Runs in the page. */
async function createPage(): Promise<PeerPage> {
  const { state, send }: Client = await import(`${location.origin}/js/state.js`);
  while (state.ws?.readyState !== WebSocket.OPEN) await new Promise(requestAnimationFrame);
  const rowOf = (title: string): HTMLElement | undefined =>
    [...document.querySelectorAll<HTMLElement>('.session-row')].find(
      (found) => found.querySelector('.name')?.textContent === title,
    );
  const idOf = (title: string): string => rowOf(title)?.dataset.id ?? '';
  return {
    async row(title) {
      while (!rowOf(title)) await new Promise(requestAnimationFrame);
      return rowOf(title)!;
    },
    terminal: (title) => state.terms.get(idOf(title))?.term,
    addShell: async (name, cwd) => send({ type: 'create', name, cwd }),
    write: (title, data) => send({ type: 'input', id: idOf(title), data }),
    listen(title, onOutput) {
      const id = idOf(title);
      function onMessage({ data }: MessageEvent<string>): void {
        const message = JSON.parse(data);
        if (message.type === 'output' && message.id === id) onOutput(message.data);
      }
      state.ws!.addEventListener('message', onMessage);
      return () => state.ws!.removeEventListener('message', onMessage);
    },
  };
}

export class Clideck extends Peer {
  static readonly entry = 'server.js';
  protected readonly createPage = createPage;
  #server?: ChildProcess;

  protected async launch(): Promise<Window> {
    if (!this.#server) {
      // It asks npm about updates.
      this.sandbox.script('npm', 'exit 1');
      const { env, home } = this.sandbox;
      // Its own choice is zsh, whatever the user's shell.
      const commands = [
        { id: '1', label: 'Shell', icon: 'terminal', command: `${env.SHELL} -l`, enabled: true },
      ];
      mkdirSync(join(home, '.clideck'));
      writeFileSync(join(home, '.clideck', 'config.json'), JSON.stringify({ commands }));
      this.#server = spawn('node', [join(this.place.copy, Clideck.entry)], {
        env,
        cwd: home,
        stdio: 'ignore',
      });
      await until("clideck's server", () => fetch(URL));
    }
    const PAGE = JSON.stringify({ url: URL, size: WINDOW_SIZE });
    return this.openApp(join(import.meta.dirname, 'browser.cjs'), { PAGE });
  }

  processes(): number[] {
    return [this.#server!.pid!, ...ownProcessesOf(this.window!.pid)];
  }

  override async stop(): Promise<void> {
    this.#server?.kill('SIGKILL');
    if (this.#server) await ended(this.#server);
    await super.stop();
  }
}
