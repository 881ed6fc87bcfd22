// These run in the page, so that the debugger's own round trips are in no figure.

export interface Probes {
  /** From a click on a session to the frame that shows its current screen, which holds `text`. */
  switchMs(title: string, text: string): Promise<number>;
  /** From a key press to its echo being in the terminal's buffer. */
  echoMs(count: number, gapMs: number): Promise<number[]>;
  /** The time, from the epoch, of the first frame in which a session's row has this state. */
  stateShownAt(title: string, state: string): Promise<number>;
  /** From typing a line to the frame that shows `text`. */
  enterMs(line: string, text: string): Promise<number>;
}

export function installProbes(): void {
  const waiting = new Map<string, () => void>();
  const message = (type: string): Promise<void> => new Promise((resolve) => waiting.set(type, resolve));
  window.MessageChannel = class extends MessageChannel {
    constructor() {
      super();
      // After the app's own listener, which has then handled the message.
      queueMicrotask(() => this.port1.addEventListener('message', ({ data }) => waiting.get(data?.type)?.()));
    }
  };

  function press(key: string): void {
    const keyCode = key === 'Enter' ? 13 : key.toUpperCase().charCodeAt(0);
    document.querySelector('.xterm textarea')!.dispatchEvent(new KeyboardEvent('keydown', { key, keyCode }));
  }

  async function shown(text: string): Promise<void> {
    const isThere = (): boolean => document.querySelector('.xterm-rows')?.textContent.includes(text) ?? false;
    if (isThere()) await new Promise(requestAnimationFrame);
    else {
      await new Promise<void>((resolve) => {
        const observer = new MutationObserver(() => isThere() && resolve(observer.disconnect()));
        observer.observe(document.body, { childList: true, subtree: true });
      });
    }
    // The next task runs when this frame has been laid out and painted.
    await new Promise((resolve) => setTimeout(resolve));
  }

  async function timed(act: () => Promise<void>): Promise<number> {
    const start = performance.now();
    await act();
    return performance.now() - start;
  }

  const probes: Probes = {
    async stateShownAt(title, state) {
      const isThere = (): boolean =>
        !!document.querySelector(`[role=treeitem][aria-label="${title}"][data-state=${state}]`);
      await new Promise<void>((resolve) => {
        const observer = new MutationObserver(() => isThere() && resolve(observer.disconnect()));
        observer.observe(document.body, { attributeFilter: ['data-state'], subtree: true });
      });
      await new Promise(requestAnimationFrame);
      return Date.now();
    },
    switchMs: (title, text) =>
      timed(async () => {
        document.querySelector<HTMLElement>(`[role=treeitem][aria-label="${title}"]`)!.click();
        await message('paint');
        await shown(text);
      }),
    async echoMs(count, gapMs) {
      const times: number[] = [];
      while (times.length < count) {
        await new Promise((resolve) => setTimeout(resolve, gapMs));
        times.push(
          await timed(async () => {
            press('a');
            await message('output');
          }),
        );
      }
      return times;
    },
    enterMs: (line, text) =>
      timed(async () => {
        for (const key of [...line, 'Enter']) press(key);
        await shown(text);
      }),
  };
  Object.assign(window, { probes });
}
