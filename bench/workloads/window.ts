import type { Page } from 'playwright-core';
import type { Subjects } from '../rig/bench.ts';
import { crowdOf } from '../rig/crowd.ts';
import { median, repeat, type Row } from '../rig/report.ts';

const FEW = 10;
const ROUNDS = 15;
const AREAS = ['login', 'billing', 'search', 'export', 'upload'];
/** With ten sessions the list then has something to scroll too. */
const HEIGHT = 480;

const mean = (values: number[]): number => values.reduce((sum, one) => sum + one) / values.length;

/** In the page: from an input to the end of the frame that shows its result, without the wait for that frame. */
async function inputMs({
  key,
  text,
  scrollBy,
}: {
  key?: string;
  text?: string;
  scrollBy?: number;
}): Promise<number> {
  await new Promise(requestAnimationFrame);
  const start = performance.now();
  const focused = document.activeElement!;
  if (key)
    focused.dispatchEvent(
      new KeyboardEvent('keydown', { key, code: `Key${key}`, ctrlKey: true, shiftKey: true, bubbles: true }),
    );
  if (text) document.execCommand('insertText', false, text);
  if (scrollBy) {
    const tree = document.querySelector('[role=tree]')!;
    tree.scrollTop += scrollBy;
    tree.dispatchEvent(new Event('scroll'));
  }
  // A message is taken only after this frame has been laid out and painted.
  await new Promise((done) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = done;
    port2.postMessage(null);
  });
  return performance.now() - start;
}

async function measure(page: Page): Promise<Record<string, number>> {
  const time = (input: Parameters<typeof inputMs>[0]): Promise<number> => page.evaluate(inputMs, input);
  async function typeMs(word: string): Promise<number> {
    const times = await repeat(word.length, (index) => time({ text: word[index] }));
    return mean(times);
  }

  const palette = await repeat(ROUNDS, async (round) => {
    const open = await time({ key: 'P' });
    await page.getByRole('option').first().waitFor();
    const key = await typeMs(AREAS[round % AREAS.length]!);
    await page.keyboard.press('Escape');
    return { open, key };
  });
  const filter = await repeat(ROUNDS, async (round) => {
    await page.keyboard.press('Control+Shift+K');
    await page.locator('[role=search]:focus-within').waitFor();
    const key = await typeMs(AREAS[round % AREAS.length]!);
    await page.keyboard.press('Escape');
    return key;
  });
  await page.keyboard.press('Home');
  // Down and up again in steps of a wheel's notch. The short list stops at its end, and the long one goes on.
  const scroll = await repeat(ROUNDS * 16, (step) => time({ scrollBy: step % 8 < 4 ? 50 : -50 }));
  return {
    'Open the palette': median(palette.map(({ open }) => open)),
    'A key in the palette': median(palette.map(({ key }) => key)),
    'A key in the sidebar filter': median(filter),
    'A step of sidebar scroll': mean(scroll),
  };
}

/** The palette, the filter and the sidebar with 500 sessions, against the same with 10. */
export async function windowLists({ muster, scale }: Subjects): Promise<Row[]> {
  const many = crowdOf(scale).registered;
  const path = muster.sandbox.project('app');
  const add = (from: number, to: number): Promise<unknown> =>
    Promise.all(
      Array.from({ length: to - from }, (_, offset) => {
        const index = from + offset;
        const title = `Fix ${AREAS[index % AREAS.length]} bug ${index}`;
        return muster.sandbox.call('session.add', {
          title,
          group: `team ${Math.floor(index / 20)}`,
          path,
          command: 'shell',
        });
      }),
    );

  await add(0, FEW);
  const { page } = await muster.open();
  await page.setViewportSize({ width: 1440, height: HEIGHT });
  await muster.settle();
  // The first pass warms the compiler, which would otherwise favour the larger case.
  await measure(page);
  const floors = await measure(page);
  await add(FEW, many);
  await page.getByText(`${many} sessions`).waitFor();
  await muster.settle();
  return Object.entries(await measure(page)).map(([name, figure]) => ({
    name: `${name}, ${many} sessions against ${FEW}`,
    unit: 'ms',
    figure,
    floor: floors[name]!,
    target: { times: 2 },
  }));
}
