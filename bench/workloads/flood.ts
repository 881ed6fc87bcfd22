import type { Subjects } from '../rig/bench.ts';
import type { Product } from '../rig/product.ts';
import { type Figure, median, repeat, type Row, withFloors } from '../rig/report.ts';
import { countCpu } from '../rig/usage.ts';

/** 20 MB in the visible terminal, until the line after it is on screen. */
export async function* measureFlood(product: Product, beforeRun = async () => {}): AsyncIterable<Figure> {
  await product.start('floods', 'flood');
  await product.open();
  await product.show('flood');
  const runs = await repeat(3, async (run) => {
    await beforeRun();
    const cpu = countCpu(product.processes());
    const took = await product.probe('enterMs', '1', `flood-${run + 1}-over`);
    cpu();
    await product.settle();
    return took;
  });
  const common = { unit: 'ms', target: { times: 1.2 } } as const;
  yield { ...common, name: 'Flood, first run', figure: runs[0]! };
  yield { ...common, name: 'Flood', figure: median(runs) };
}

/** Its runs alternate with tmux's own. */
export async function flood({ muster, tmux }: Subjects): Promise<Row[]> {
  await tmux.start('echoes', 'keeper');
  const floors: number[] = [];
  async function measureFloor(): Promise<void> {
    const cpu = countCpu(tmux.processes());
    floors.push(await tmux.floodMs());
    cpu();
  }
  return withFloors(measureFlood(muster, measureFloor), () => median(floors));
}
