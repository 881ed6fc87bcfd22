import { setTimeout as sleep } from 'node:timers/promises';
import type { Subjects } from '../rig/bench.ts';
import type { Product } from '../rig/product.ts';
import { type Figure, median, repeat, type Row, withFloors } from '../rig/report.ts';
import { cpuPercent } from '../rig/usage.ts';

export const IDLE_ROW = 'CPU, one idle terminal';

export async function* measureIdle(product: Product): AsyncIterable<Figure> {
  await product.start('shell', 'shell');
  await product.open();
  await product.show('shell', '~');
  await sleep(3000);
  const figure = median(await repeat(3, () => cpuPercent(product.processes(), 3000)));
  yield { name: IDLE_ROW, unit: '%', figure, target: { times: 0.1, orca: 6 } };
}

export function idle({ muster }: Subjects): Promise<Row[]> {
  return withFloors(measureIdle(muster), () => 0);
}
