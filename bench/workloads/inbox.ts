import type { Page } from 'playwright-core';
import { until } from '../../test/rig/desktop.ts';
import type { Subjects } from '../rig/bench.ts';
import { median, repeat, type Row } from '../rig/report.ts';

const [FEW, MANY] = [10, 500];
const ROUNDS = 15;
const OPEN = { key: 'I', code: 'KeyI', ctrlKey: true, shiftKey: true };

/** From a key to the end of the frame in which another item is on the page in full. */
function timeKey(page: Page, init: KeyboardEventInit): Promise<number> {
  return page.evaluate(async (event) => {
    const shown = (): string | undefined =>
      document.querySelector<HTMLElement>('[data-item]:has([aria-keyshortcuts=e])')?.dataset.item;
    const frame = (): Promise<unknown> =>
      new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    const before = shown();
    await frame();
    const began = performance.now();
    document.activeElement!.dispatchEvent(new KeyboardEvent('keydown', { ...event, bubbles: true }));
    do await frame();
    while (shown() === before || !shown());
    return performance.now() - began;
  }, init);
}

/** Opening the inbox, moving in it and clearing an item, where every session has one. */
export async function inbox({ muster }: Subjects): Promise<Row[]> {
  const { call, home } = muster.sandbox;
  // A failure is an item that needs no process.
  async function fillTo(count: number): Promise<void> {
    const missing = count - (await call('session.list', {})).length;
    await repeat(missing, () => call('session.add', { path: home, command: 'false', start: true }));
    await until('every item', async () => (await call('inbox.list', {})).items.length === count);
    await call('event.takeUnannounced', {});
  }

  async function measure(count: number): Promise<number[]> {
    await fillTo(count);
    const { page } = await muster.open();
    await muster.settle();
    const rounds = await repeat(ROUNDS, async () => {
      const times = [
        await timeKey(page, OPEN),
        await timeKey(page, { key: 'j' }),
        await timeKey(page, { key: 'e' }),
      ];
      await page.getByRole('button', { name: 'Undo' }).click();
      await page.locator(`[data-needs-you="${count}"]`).waitFor();
      await page.keyboard.press('Control+Shift+I');
      await page.locator('[data-item]').waitFor({ state: 'detached' });
      return times;
    });
    await muster.quit();
    return [0, 1, 2].map((step) => median(rounds.map((times) => times[step]!)));
  }

  const [floors, figures] = [await measure(FEW), await measure(MANY)];
  return ['open', 'next item', 'clear an item'].map((step, index) => ({
    name: `Inbox with ${MANY} items, against ${FEW}: ${step}`,
    unit: 'ms',
    figure: figures[index]!,
    floor: floors[index]!,
    target: { times: 2 },
  }));
}
