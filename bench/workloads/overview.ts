import { setTimeout as sleep } from 'node:timers/promises';
import type { Subjects } from '../rig/bench.ts';
import { FLEET_SIZE } from '../rig/programs.ts';
import { median, repeat, type Row } from '../rig/report.ts';
import { cpuPercent } from '../rig/usage.ts';

const SESSIONS = 500;
const QUIET = 150;

/** The overview left open, against the same sessions behind an empty pane. */
export async function overview({ muster }: Subjects): Promise<Row[]> {
  const { call, home } = muster.sandbox;
  const add = (start: boolean): Promise<unknown> =>
    call('session.add', { path: home, group: 'quiet', command: 'echo ready; exec cat', start });
  const measure = async (): Promise<number> => {
    await sleep(2000);
    return median(await repeat(3, () => cpuPercent(muster.processes(), 2000)));
  };
  await Promise.all([1, 2, 3].map(() => repeat(QUIET / 3, () => add(true))));
  await Promise.all(Array.from({ length: SESSIONS - QUIET - FLEET_SIZE }, () => add(false)));
  const { page } = await muster.open();

  async function compare(name: string, text: string, times: number): Promise<Row> {
    const floor = await measure();
    await page.keyboard.press('Control+Alt+O');
    await page.keyboard.press('Home');
    await page.locator('[data-lines]', { hasText: text }).first().waitFor();
    const figure = await measure();
    await page.keyboard.press('Control+Alt+O');
    return { name, unit: '%', figure, floor, target: { times } };
  }

  const quiet = await compare('Overview: CPU with quiet cards', 'ready', 2);
  // The default group comes first, so each card in sight then keeps changing.
  await repeat(FLEET_SIZE, (index) => muster.start('busy', `busy${index}`, { group: '' }));
  const busy = await compare(`Overview: CPU with ${SESSIONS} sessions, all cards busy`, 'working on', 1.5);
  // On a loaded machine, the shutdown would give up on so many at once.
  for (const { id, terminalId } of await call('session.list', {}))
    if (terminalId) await call('session.stop', { session: id });
  return [quiet, busy];
}
