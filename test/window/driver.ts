import type { Locator } from 'playwright-core';
import { afterAll, beforeAll } from 'vitest';
import { type App, type Desktop, launchApp, until } from '../rig/desktop.ts';
import type { Sandbox } from '../rig/sandbox.ts';

/** A point in an element, from 0 to 1 each way. */
type Spot = [x: number, y: number];

export const paneOf = (app: App, title: string): Locator =>
  app.page.getByRole('region', { name: `Pane: ${title}`, exact: true });

export const rowOf = (app: App, name: string): Locator =>
  app.page.getByRole('treeitem', { name, exact: true });

/** The window as a user works it. Drags and shortcuts are real input, through the X server. */
export class WindowDriver {
  app!: App;
  readonly #sandbox: Sandbox;
  readonly #desktop: Desktop;

  constructor(sandbox: Sandbox, desktop: Desktop) {
    this.#sandbox = sandbox;
    this.#desktop = desktop;
  }

  get page() {
    return this.app.page;
  }

  row = (name: string) => rowOf(this.app, name);
  pane = (title: string) => paneOf(this.app, title);
  button = (name: string) => this.page.getByRole('button', { name, exact: true });
  press = (...keys: string[]) => this.#desktop.xdotool('key', ...keys);
  type = (text: string) => this.#desktop.xdotool('type', '--delay', '2', text);

  /** The sidebar's rows, with a dash for each level of nesting. */
  outline = () =>
    this.page
      .getByRole('treeitem')
      .evaluateAll((rows) => rows.map((row) => '-'.repeat(Number(row.ariaLevel) - 1) + row.ariaLabel));

  /** Each visible pane's left, top, width and height, in percent of the tab. */
  boxes = () =>
    this.page.locator('[data-pane-id]:visible').evaluateAll((panes) =>
      Object.fromEntries(
        panes.map(({ ariaLabel, parentElement }) => {
          const { left, top, width, height } = parentElement!.style;
          return [
            ariaLabel!.replace('Pane: ', ''),
            [left, top, width, height].map((size) => Math.round(parseFloat(size))),
          ];
        }),
      ),
    );

  async untilFocused(element: Locator) {
    await element.and(this.page.locator(':focus-within')).waitFor();
  }

  async choose(on: Locator, item: string) {
    await on.click({ button: 'right' });
    await this.page.getByRole('menuitem', { name: item, exact: true }).click();
  }

  /** Drags with the real pointer, and lets go once `indicator` shows. */
  async drag(source: Locator, target: Locator, spot: Spot, indicator: Locator) {
    const [from, to] = [await this.#onScreen(source, [0.5, 0.4]), await this.#onScreen(target, spot)];
    const moveTo = ([x, y]: Spot, nudge = 0) => this.#desktop.xdotool('mousemove', `${x + nudge}`, `${y}`);
    await moveTo(from);
    await this.#desktop.xdotool('mousedown', '1');
    try {
      await moveTo(from, 8);
      let moves = 0;
      await until('the drop indicator', () => moveTo(to, moves++ % 2).then(() => indicator.isVisible()));
      // Chromium learns that the page takes the drop only at the move after.
      await moveTo(to, moves % 2);
    } finally {
      await this.#desktop.xdotool('mouseup', '1');
    }
  }

  async reopen() {
    await this.app.quit();
    this.app = await launchApp(this.#sandbox, this.#desktop);
  }

  async #onScreen(element: Locator, [x, y]: Spot): Promise<Spot> {
    const box = (await element.boundingBox())!;
    const origin = await this.app.electron.evaluate(({ BrowserWindow }) =>
      BrowserWindow.getAllWindows()[0]!.getContentBounds(),
    );
    return [Math.round(origin.x + box.x + box.width * x), Math.round(origin.y + box.y + box.height * y)];
  }
}

/** A window that the tests of one file share, in order. It opens after the hooks above it. */
export function sharedWindow(sandbox: Sandbox, desktop: Desktop): WindowDriver {
  const driver = new WindowDriver(sandbox, desktop);
  beforeAll(async () => void (driver.app = await launchApp(sandbox, desktop)));
  afterAll(() => driver.app?.quit());
  return driver;
}
