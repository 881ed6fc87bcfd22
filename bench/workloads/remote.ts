import { until } from '../../test/rig/desktop.ts';
import { startSshHost } from '../../test/rig/sshd.ts';
import type { Subjects } from '../rig/bench.ts';
import { median, repeat, type Row } from '../rig/report.ts';
import { memoryMb, processesOf } from '../rig/usage.ts';
import { IDLE_ROW, idleCpu } from './idle.ts';

const ROUND_TRIP_MS = 40;
const KEYS = 100;
const KEY_GAP_MS = 15;
const HOSTS = 10;
const SESSIONS = 20;

/** Typing in a remote pane, and the window with ten hosts. They are ten links to one engine, which spares the cores. */
export async function remote({ muster }: Subjects): Promise<Row[]> {
  const host = await startSshHost({ delayMs: ROUND_TRIP_MS / 2 });
  try {
    const there = host.sandbox;
    const command = there.script('echoes', 'echo "$1-ready"; exec cat');
    await repeat(SESSIONS, (index) =>
      there.call('session.add', {
        title: `far${index}`,
        command: `${command} far${index}`,
        path: there.home,
        start: true,
      }),
    );
    host.trust(muster.sandbox);
    await muster.start('echoes', 'typing');
    const { page, pid } = await muster.open();
    const echo = async (): Promise<number> => median(await muster.probe('echoMs', KEYS, KEY_GAP_MS));
    const cpu = (): Promise<number> => idleCpu(() => processesOf(pid));
    await muster.show('typing');
    const alone = { echo: await echo(), cpu: await cpu(), memory: memoryMb(processesOf(pid)) };

    await repeat(HOSTS, (index) => host.addTo(muster.sandbox, `host${index}`));
    const count = "muster.call('workspace.get', {}).then(({ value }) => value.sessions.length)";
    await until('every session', async () => (await page.evaluate(count)) === HOSTS * SESSIONS + 1);
    await muster.settle();
    const crowded = { echo: await echo(), cpu: await cpu(), memory: memoryMb(processesOf(pid)) };
    await muster.show('far0');
    const far = await echo();
    await muster.quit();
    const crowd = `${HOSTS} hosts of ${SESSIONS}`;
    return [
      {
        name: `Key to echo, remote pane, ${ROUND_TRIP_MS} ms away`,
        unit: 'ms',
        figure: far,
        floor: alone.echo + ROUND_TRIP_MS,
        target: { times: 1.2 },
      },
      {
        name: `${crowd}: key to echo here`,
        unit: 'ms',
        figure: crowded.echo,
        floor: alone.echo,
        target: { times: 2 },
      },
      {
        name: `${crowd}: idle CPU`,
        unit: '%',
        figure: crowded.cpu,
        floor: alone.cpu,
        target: { times: 0.1, orca: 6, orcaRow: IDLE_ROW },
      },
      {
        name: `${crowd}: memory`,
        unit: 'MB',
        figure: crowded.memory,
        floor: alone.memory,
        target: { times: 1.15 },
      },
    ];
  } finally {
    await host.dispose();
  }
}
