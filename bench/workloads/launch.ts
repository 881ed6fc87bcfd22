import type { Subjects } from '../rig/bench.ts';
import { FLEET_SIZE } from '../rig/programs.ts';
import { median, repeat, type Row } from '../rig/report.ts';

const RUNS = 3;

/** Opening the app on a running terminal, which takes the engine over. Its runs alternate with the blank app's. */
export async function launch({ muster, withBlankApp }: Subjects): Promise<Row[]> {
  await muster.start('echoes', 'typing');
  await muster.open();
  await muster.show('typing');
  await muster.quit();
  await withBlankApp((window) => window.launchMs());

  async function measure(name: string): Promise<Row> {
    const runs = await repeat(RUNS, async (run) => {
      const floor = await withBlankApp((window) => window.launchMs());
      const figure = await (await muster.open()).launchMs();
      const word = `${name.length}run${run}`;
      await muster.probe('enterMs', word, word);
      await muster.quit();
      return { floor, figure };
    });
    const [figure, floor] = [median(runs.map((run) => run.figure)), median(runs.map((run) => run.floor))];
    return { name, unit: 'ms', figure, floor, target: { times: 1.2 } };
  }

  const alone = await measure('Launch to a terminal that echoes');
  await repeat(FLEET_SIZE, (index) => muster.start('busy', `busy${index}`));
  return [alone, await measure('Launch with the fleet running')];
}
