import type { Subjects } from '../rig/bench.ts';
import type { Product } from '../rig/product.ts';
import { type Figure, median, repeat, type Row, withFloors } from '../rig/report.ts';

const SESSIONS = 5;
const FLOODS = 10;
const FIRST_ROW = 'Switch to a hidden session, first';

/** Showing a hidden session that has 5,000 lines of history: for the first time, again, and after 200 MB. */
export async function* measureSwitch(product: Product): AsyncIterable<Figure> {
  await product.start('echoes', 'typing');
  await product.start('floods', 'flood');
  await repeat(SESSIONS, (index) => product.start('busy', `busy${index}`));
  await product.open();
  await product.show('typing');
  const first = await repeat(SESSIONS, (index) => product.show(`busy${index}`));
  const target = { times: 0.5, orca: 113, orcaRow: FIRST_ROW };
  yield { name: FIRST_ROW, unit: 'ms', figure: median(first), target };
  const again = await repeat(SESSIONS, (index) => product.show(`busy${SESSIONS - 2 + (index % 2)}`));
  yield {
    name: 'Switch to a hidden session, again',
    unit: 'ms',
    figure: median(again),
    target: { times: 0.5, orca: 63 },
  };

  await product.show('typing');
  await product.enter('flood', `${FLOODS}`, 'flood-1-over');
  await product.settle();
  const figure = await product.show('flood', 'flood-1-over');
  yield { name: 'Switch after a hidden flood of 200 MB', unit: 'ms', figure, target };
}

export async function switching({ muster, tmux }: Subjects): Promise<Row[]> {
  await tmux.start('busy', 'busy');
  const floor = median(await repeat(SESSIONS, () => tmux.switchMs('busy')));
  await tmux.stop();
  return withFloors(measureSwitch(muster), () => floor);
}
