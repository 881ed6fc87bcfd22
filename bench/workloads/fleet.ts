import { setTimeout as sleep } from 'node:timers/promises';
import type { Subjects } from '../rig/bench.ts';
import { FLEET_SIZE } from '../rig/programs.ts';
import { median, percentile, repeat, type Row } from '../rig/report.ts';
import { cpuPercent, memoryMb, processesOf } from '../rig/usage.ts';

const KEYS = 300;
const KEY_GAP_MS = 20;

const steadyCpu = async (pids: number[]): Promise<number> =>
  median(await repeat(3, () => cpuPercent(pids, 2000)));

/** One terminal in view, and 49 hidden programs that keep redrawing. */
export async function fleet({ muster, tmux, withBlankApp }: Subjects): Promise<Row[]> {
  const blankMb = await withBlankApp(async ({ pid }) => memoryMb(processesOf(pid)));
  await tmux.start('echoes', 'typing');
  await repeat(FLEET_SIZE, (index) => tmux.start('busy', `busy${index}`));
  const floorCpu = await steadyCpu(tmux.processes());
  const floorMb = blankMb + memoryMb(tmux.processes());
  const floorEcho = percentile(await tmux.echoMs('typing', KEYS, KEY_GAP_MS), 0.99);
  await tmux.stop();

  await muster.start('echoes', 'typing');
  await repeat(FLEET_SIZE, (index) => muster.start('busy', `busy${index}`));
  await muster.open();
  await muster.show('typing');
  await sleep(3000);
  const firstMb = memoryMb(muster.processes());
  const cpu = await steadyCpu(muster.processes());
  await sleep(10_000);
  const laterMb = memoryMb(muster.processes());
  const echo = percentile(await muster.probe('echoMs', KEYS, KEY_GAP_MS), 0.99);
  return [
    { name: 'Fleet: CPU', unit: '%', figure: cpu, floor: floorCpu, target: { times: 1.2 } },
    { name: 'Fleet: memory', unit: 'MB', figure: firstMb, floor: floorMb, target: { times: 1.15 } },
    {
      name: 'Fleet: memory 16 s later',
      unit: 'MB',
      figure: laterMb,
      floor: floorMb,
      target: { times: 1.15 },
    },
    {
      name: 'Fleet: key to echo, p99',
      unit: 'ms',
      figure: echo,
      floor: floorEcho,
      target: { times: 0.5, orca: 3 },
    },
  ];
}
