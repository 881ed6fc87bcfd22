import { setTimeout as sleep } from 'node:timers/promises';
import type { Subjects } from '../rig/bench.ts';
import type { Product } from '../rig/product.ts';
import { FLEET_SIZE, KEY_GAP_MS, KEYS } from '../rig/programs.ts';
import { type Figure, median, percentile, repeat, type Row, withFloors } from '../rig/report.ts';
import { cpuPercent, memoryMb, processesOf } from '../rig/usage.ts';

const steadyCpu = async (pids: number[]): Promise<number> =>
  median(await repeat(3, () => cpuPercent(pids, 2000)));

/** One terminal in view, and 49 hidden programs that keep redrawing. */
export async function* measureFleet(product: Product): AsyncIterable<Figure> {
  await product.start('echoes', 'typing');
  await repeat(FLEET_SIZE, (index) => product.start('busy', `busy${index}`));
  await product.open();
  await product.show('typing');
  await sleep(3000);
  const memory = (name: string): Figure => ({
    name,
    unit: 'MB',
    figure: memoryMb(product.processes()),
    target: { times: 1.15 },
  });
  const first = memory('Fleet: memory');
  yield {
    name: 'Fleet: CPU',
    unit: '%',
    figure: await steadyCpu(product.processes()),
    target: { times: 1.2 },
  };
  yield first;
  await sleep(10_000);
  yield memory('Fleet: memory 16 s later');
  const figure = percentile(await product.probe('echoMs', KEYS, KEY_GAP_MS), 0.99);
  yield { name: 'Fleet: key to echo, p99', unit: 'ms', figure, target: { times: 0.5, orca: 3 } };
}

export async function fleet({ muster, tmux, withBlankApp }: Subjects): Promise<Row[]> {
  const blankMb = await withBlankApp(async ({ pid }) => memoryMb(processesOf(pid)));
  await tmux.start('echoes', 'typing');
  await repeat(FLEET_SIZE, (index) => tmux.start('busy', `busy${index}`));
  const floors = {
    '%': await steadyCpu(tmux.processes()),
    MB: blankMb + memoryMb(tmux.processes()),
    ms: percentile(await tmux.echoMs('typing', KEYS, KEY_GAP_MS), 0.99),
  };
  await tmux.stop();
  return withFloors(measureFleet(muster), ({ unit }) => floors[unit]);
}
