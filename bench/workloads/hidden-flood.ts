import type { Subjects } from '../rig/bench.ts';
import type { Product } from '../rig/product.ts';
import { KEY_GAP_MS, KEYS } from '../rig/programs.ts';
import { type Figure, percentile, type Row, withFloors } from '../rig/report.ts';

/** More than can be printed while the keys are typed. */
const ENDLESS = '1000';

export async function* measureHiddenFlood(product: Product): AsyncIterable<Figure> {
  await product.start('echoes', 'typing');
  await product.start('floods', 'flood');
  await product.open();
  await product.show('typing');
  await product.enter('flood', ENDLESS, 'commit');
  yield {
    name: 'Key to echo during a hidden flood, p99',
    unit: 'ms',
    figure: percentile(await product.probe('echoMs', KEYS, KEY_GAP_MS), 0.99),
    target: { times: 0.25, orca: 15 },
  };
}

export async function hiddenFlood({ muster, tmux }: Subjects): Promise<Row[]> {
  await tmux.start('echoes', 'typing');
  await tmux.start('floods', 'flood');
  await tmux.run('send-keys', '-t', '=flood:', ENDLESS, 'Enter');
  const floor = percentile(await tmux.echoMs('typing', KEYS, KEY_GAP_MS), 0.99);
  await tmux.stop();
  return withFloors(measureHiddenFlood(muster), () => floor);
}
