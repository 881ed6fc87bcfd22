import { setTimeout as sleep } from 'node:timers/promises';
import type { Subjects } from '../rig/bench.ts';
import { median, repeat, type Row } from '../rig/report.ts';

const SESSIONS = 5;
const FLOODS = 10;
const MAX_FLOOD_SECONDS = 90;

/** Showing a hidden session that has 5,000 lines of history: for the first time, again, and after 200 MB. */
export async function switching({ muster, tmux }: Subjects): Promise<Row[]> {
  await tmux.start('busy', 'busy');
  const floor = median(await repeat(SESSIONS, () => tmux.switchMs('busy')));
  await tmux.stop();

  await muster.start('echoes', 'typing');
  await muster.start('floods', 'flood');
  await repeat(SESSIONS, (index) => muster.start('busy', `busy${index}`));
  await muster.open();
  await muster.show('typing');
  const first = median(await repeat(SESSIONS, (index) => muster.show(`busy${index}`)));
  const again = median(await repeat(SESSIONS, (index) => muster.show(`busy${SESSIONS - 2 + (index % 2)}`)));

  await muster.show('typing');
  await muster.enter('flood', `${FLOODS}`);
  for (let seconds = 0; !(await muster.text('flood')).includes('flood-1-over'); seconds += 2) {
    if (seconds > MAX_FLOOD_SECONDS) throw new Error('The flood did not end.');
    await sleep(2000);
  }
  const afterFlood = await muster.show('flood', 'flood-1-over');
  const common = { unit: 'ms', floor } as const;
  return [
    {
      ...common,
      name: 'Switch to a hidden session, first',
      figure: first,
      target: { times: 0.5, orca: 113 },
    },
    { ...common, name: 'Switch to a hidden session, again', figure: again, target: { times: 0.5, orca: 63 } },
    {
      ...common,
      name: 'Switch after a hidden flood of 200 MB',
      figure: afterFlood,
      target: { times: 0.5, orca: 113 },
    },
  ];
}
