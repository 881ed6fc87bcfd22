import { setTimeout as sleep } from 'node:timers/promises';
import type { Subjects } from '../rig/bench.ts';
import { median, repeat, type Row } from '../rig/report.ts';
import { cpuPercent } from '../rig/usage.ts';

export async function idle({ muster }: Subjects): Promise<Row[]> {
  await muster.start('shell', 'shell');
  await muster.open();
  await muster.show('shell', '~');
  await sleep(3000);
  const figure = median(await repeat(3, () => cpuPercent(muster.processes(), 3000)));
  return [{ name: 'CPU, one idle terminal', unit: '%', figure, floor: 0, target: { times: 0.1, orca: 6 } }];
}
