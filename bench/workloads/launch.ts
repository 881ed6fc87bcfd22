import type { Subjects } from '../rig/bench.ts';
import type { Product } from '../rig/product.ts';
import { FLEET_SIZE } from '../rig/programs.ts';
import { type Figure, median, repeat, type Row, withFloors } from '../rig/report.ts';

const RUNS = 5;

/** Opening the app on the terminal that it last showed, which must then echo. */
export async function* measureLaunch(
  product: Product,
  beforeRun = async (_row: string) => {},
): AsyncIterable<Figure> {
  async function measure(name: string): Promise<Figure> {
    const runs = await repeat(RUNS, async (run) => {
      await beforeRun(name);
      const took = await (await product.open()).launchMs();
      const word = `${name.length}run${run}`;
      const echo = await product.probe('enterMs', word, word);
      await product.quit();
      return echo === Infinity ? echo : took;
    });
    return { name, unit: 'ms', figure: median(runs), target: { times: 1.2 } };
  }

  await product.start('echoes', 'typing');
  await product.open();
  await product.show('typing');
  await product.quit();
  yield measure('Launch to a terminal that echoes');

  if (!product.keepsSessions) return;
  await repeat(FLEET_SIZE, (index) => product.start('busy', `busy${index}`));
  await product.open();
  await product.quit();
  yield measure('Launch with the fleet running');
}

/** Muster's window takes the engine over as it opens. Its runs alternate with the blank app's. */
export async function launch({ muster, withBlankApp }: Subjects): Promise<Row[]> {
  const blankMs = (): Promise<number> => withBlankApp((window) => window.launchMs());
  await blankMs();
  const floors: Record<string, number[]> = {};
  const figures = measureLaunch(muster, async (row) => void (floors[row] ??= []).push(await blankMs()));
  return withFloors(figures, ({ name }) => median(floors[name]!));
}
