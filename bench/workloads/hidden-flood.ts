import { until } from '../../test/rig/desktop.ts';
import type { Subjects } from '../rig/bench.ts';
import { percentile, type Row } from '../rig/report.ts';

const KEYS = 200;
const KEY_GAP_MS = 15;
/** More than can be printed while the keys are typed. */
const ENDLESS = '1000';

export async function hiddenFlood({ muster, tmux }: Subjects): Promise<Row[]> {
  await tmux.start('echoes', 'typing');
  await tmux.start('floods', 'flood');
  await tmux.run('send-keys', '-t', '=flood:', ENDLESS, 'Enter');
  const floor = percentile(await tmux.echoMs('typing', KEYS, KEY_GAP_MS), 0.99);
  await tmux.stop();

  await muster.start('echoes', 'typing');
  await muster.start('floods', 'flood');
  await muster.open();
  await muster.show('typing');
  await muster.enter('flood', ENDLESS);
  await until('the flood', async () => (await muster.text('flood')).includes('commit'));
  const figure = percentile(await muster.probe('echoMs', KEYS, KEY_GAP_MS), 0.99);
  return [
    {
      name: 'Key to echo during a hidden flood, p99',
      unit: 'ms',
      figure,
      floor,
      target: { times: 0.25, orca: 15 },
    },
  ];
}
