import type { Subjects } from '../rig/bench.ts';
import type { Product } from '../rig/product.ts';
import { type Figure, median, repeat, type Row, withFloors } from '../rig/report.ts';
import { cpuPercent, processesOf } from '../rig/usage.ts';

export const IDLE_ROW = 'CPU, one idle terminal';

/** Some seconds after a burst of work V8 collects its garbage, in each process, which spoils a sample or two. */
export async function idleCpu(processes: () => number[]): Promise<number> {
  return median(await repeat(7, () => cpuPercent(processes(), 3000)));
}

export async function* measureIdle(product: Product): AsyncIterable<Figure> {
  await product.start('shell', 'shell');
  await product.open();
  await product.show('shell', '~');
  const figure = await idleCpu(() => product.processes());
  yield { name: IDLE_ROW, unit: '%', figure, target: { times: 0.1, orca: 6 } };
}

export async function idle({ muster, withBlankApp }: Subjects): Promise<Row[]> {
  const floor = await withBlankApp(({ pid }) => idleCpu(() => processesOf(pid)));
  return withFloors(measureIdle(muster), () => floor);
}
