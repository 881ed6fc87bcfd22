// These run in the page, so that the debugger's own round trips are in no figure.
import type { Locator, Page } from 'playwright-core';

export interface Probes {
  /** From a click on a session to the frame that shows its current screen, which holds `text`. */
  switchMs(title: string, text: string): Promise<number>;
  /** From a key press to its echo being in the terminal's buffer. Presses no more keys after `TYPING_MS`. */
  echoMs(count: number, gapMs: number): Promise<number[]>;
  /** The time, from the epoch, of the first frame in which a session's row has this state. Muster only. */
  stateShownAt(title: string, state: string): Promise<number>;
  /** From typing a line to the frame that shows `text`. */
  enterMs(line: string, text: string): Promise<number>;
}

/** What the probes need to know of one product's page. */
export interface Hooks {
  /** A session's row in the sidebar. Finding it is not timed. */
  row(title: string): Promise<HTMLElement>;
  /** After a click on that row: its terminal has been given the current screen. */
  selected(title: string): Promise<void>;
  /** Holds the terminal in view, and no other before it. */
  pane(): ParentNode;
  /** The terminal in view has been given more output. */
  output(): Promise<void>;
}

export const TYPING_MS = 30_000;

function defineProbes(hooks: Hooks, typingMs: number): void {
  function press(key: string): void {
    const keyCode = key === 'Enter' ? 13 : key.toUpperCase().charCodeAt(0);
    const event = new KeyboardEvent('keydown', { key, keyCode });
    hooks.pane().querySelector('.xterm-helper-textarea')!.dispatchEvent(event);
  }

  async function shown(text: string): Promise<void> {
    const isThere = (): boolean =>
      hooks.pane().querySelector('.xterm-rows')?.textContent.includes(text) ?? false;
    if (isThere()) await new Promise(requestAnimationFrame);
    else {
      await new Promise<void>((resolve) => {
        const observer = new MutationObserver(() => isThere() && resolve(observer.disconnect()));
        observer.observe(hooks.pane(), { childList: true, subtree: true });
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
    async switchMs(title, text) {
      const row = await hooks.row(title);
      return timed(async () => {
        row.click();
        await hooks.selected(title);
        await shown(text);
      });
    },
    async echoMs(count, gapMs) {
      const times: number[] = [];
      const end = performance.now() + typingMs;
      while (times.length < count && performance.now() < end) {
        await new Promise((resolve) => setTimeout(resolve, gapMs));
        times.push(
          await timed(async () => {
            press('a');
            await hooks.output();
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

/** `hooks` is an expression for the page. */
export async function installProbes(page: Page, hooks: string): Promise<void> {
  await page.evaluate(`(async () => (${defineProbes})(await ${hooks}, ${TYPING_MS}))()`);
}

/** From a click to the frame in which one of the elements that match `selector` holds `text`. */
export function clickMs(button: Locator, selector: string, text: string): Promise<number> {
  return button.evaluate(
    async (element: HTMLElement, wanted) => {
      const isThere = (): boolean =>
        [...document.querySelectorAll(wanted.selector)].some((found) =>
          found.textContent.includes(wanted.text),
        );
      const start = performance.now();
      element.click();
      // Looks after each frame, since a terminal draws within one.
      do await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
      while (!isThere());
      return performance.now() - start;
    },
    { selector, text },
  );
}
