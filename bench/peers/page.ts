// These run in a peer's page.
import type { Terminal } from '@xterm/xterm';
import type { Hooks } from '../rig/probes.ts';

/** What a driver knows of its peer's page. */
export interface PeerPage {
  row(title: string): Promise<HTMLElement>;
  /** Nothing until the session has a terminal. */
  terminal(title: string): Terminal | undefined;
  /** Gives a new session a shell, and brings it into view. */
  addShell(title: string, path: string): Promise<void>;
  write(title: string, text: string): void;
  /** Hears a session's output until the returned function is called. Listening costs the peer time. */
  listen(title: string, onOutput: (text: string) => void): () => void;
}

/** What the page gains, as `peer`. */
export interface PeerControls {
  addShell(title: string, path: string): Promise<void>;
  enter(title: string, line: string, answer: string): Promise<void>;
}

export function createHooks(page: PeerPage): Hooks {
  let inView: Terminal | undefined;
  const peer: PeerControls = {
    async addShell(title, path) {
      await page.addShell(title, path);
      const hasPrompt = (): boolean => !!page.terminal(title)?.element?.textContent.includes('~');
      for (let frames = 1; !hasPrompt(); frames++) {
        await new Promise(requestAnimationFrame);
        // Orca can lose a shell's first output. Ctrl+L draws the prompt again.
        if (frames % 60 === 0) page.write(title, '\f');
      }
    },
    enter: (title, line, answer) =>
      new Promise((resolve) => {
        let recent = '';
        const stop = page.listen(title, (text) => {
          recent = recent.slice(-answer.length) + text;
          if (recent.includes(answer)) resolve(stop());
        });
        page.write(title, `${line}\r`);
      }),
  };
  Object.assign(window, { peer });

  return {
    row: page.row,
    async selected(title) {
      // A peer may hand over the output that it kept back in a microtask.
      await Promise.resolve();
      inView = page.terminal(title)!;
      // xterm.js refuses a write while 50 MB wait, and then the awaited text is still to come.
      await new Promise<void>((resolve) => inView!.write('', resolve)).catch(() => {});
    },
    pane: () => inView!.element!,
    output: () =>
      new Promise((resolve) => {
        const listener = inView!.onWriteParsed(() => resolve(listener.dispose()));
      }),
  };
}
