import type { Subjects } from '../rig/bench.ts';
import { median, repeat, type Row } from '../rig/report.ts';
import { countCpu } from '../rig/usage.ts';

/** 20 MB in the visible terminal, until the line after it is on screen. */
export async function flood({ muster, tmux }: Subjects): Promise<Row[]> {
  await muster.start('floods', 'flood');
  await muster.open();
  await muster.show('flood');
  await tmux.start('echoes', 'keeper');
  const runs = await repeat(3, async (run) => {
    const floorCpu = countCpu(tmux.processes());
    const floor = await tmux.floodMs();
    floorCpu();
    const cpu = countCpu(muster.processes());
    const figure = await muster.probe('enterMs', '1', `flood-${run + 1}-over`);
    cpu();
    await muster.settle();
    return { floor, figure };
  });
  const common = { unit: 'ms', floor: median(runs.map((run) => run.floor)), target: { times: 1.2 } } as const;
  return [
    { ...common, name: 'Flood, first run', figure: runs[0]!.figure },
    { ...common, name: 'Flood', figure: median(runs.map((run) => run.figure)) },
  ];
}
