import { setTimeout as sleep } from 'node:timers/promises';
import { type AgentName, AGENTS, installAgent } from '../../test/rig/agents/index.ts';
import { gate, type MockModel, say, startMockModel } from '../../test/rig/mock-model/index.ts';
import type { Subjects } from '../rig/bench.ts';
import { addCrowd, crowdOf } from '../rig/crowd.ts';
import type { Muster } from '../rig/muster.ts';
import { median, percentile, repeat, type Row } from '../rig/report.ts';
import { cpuPercent } from '../rig/usage.ts';

const TURNS = 20;
/** V8 tidies its heap for some seconds after a burst of work. */
const SETTLE_MS = 10_000;
/** agent-deck looks at each screen at most this often. */
const POLL_MS = 1000;
/** Lets the agent draw its busy screen, and keeps each turn out of step with the screen rules' tick. */
const workMs = (turn: number): number => 400 + ((turn * 37) % 100);

/** One turn of an agent that is not in view. Times are from the epoch. */
async function timeTurn({ muster, tray }: Subjects, model: MockModel, agent: AgentName, turn: number) {
  const { call, untilState } = muster.sandbox;
  const hold = gate();
  model.on(`${agent} turn ${turn}.`, [hold, say('Done')]);
  await call('message.send', { session: agent, text: `${agent} turn ${turn}.` });
  await hold.reached;
  await untilState(agent, 'working');
  const inSidebar = muster.probe('stateShownAt', agent, 'finished');
  const quiet = await tray.tooltip();
  await sleep(workMs(turn));

  const releasedAt = Date.now();
  hold.release();
  while ((await tray.tooltip()) === quiet) await sleep(3);
  const shownAt = Math.max(Date.now(), await inSidebar);
  const { steps } = await call('session.explain', { session: agent });
  // A hook's time is that of its file, so it is the agent's own and not the engine's.
  const signalAt = steps.findLast(
    ({ source, signal }) => source === 'hook' && signal.startsWith('turn ended'),
  )?.at;
  return { sinceSignal: shownAt - (signalAt ?? releasedAt), sinceReply: shownAt - releasedAt };
}

export async function state(subjects: Subjects): Promise<Row[]> {
  const { sandbox } = subjects.muster;
  const model = await startMockModel();
  const path = sandbox.project('app');
  for (const agent of AGENTS) installAgent(sandbox, agent, model, { trusted: [path] });
  await subjects.muster.start('shell', 'shell');
  await subjects.muster.open();

  const rows: Row[] = [];
  for (const isScreenOnly of [false, true]) {
    for (const agent of AGENTS) {
      if (isScreenOnly)
        subjects.muster.configure(`[${agent}]\nhooks_enabled = false\nstatus_enabled = false\n`);
      await sandbox.call('session.add', { path, title: agent, command: agent, start: true });
      await sandbox.untilState(agent, 'idle');
      const turns = await repeat(TURNS, (turn) =>
        timeTurn(subjects, model, agent, turn + (isScreenOnly ? TURNS : 0)),
      );
      await sandbox.call('session.remove', { session: agent, force: true });
      rows.push({
        name: `${agent}: ${isScreenOnly ? 'reply to sidebar and tray on screen rules alone' : 'its signal to sidebar and tray'}, p95`,
        unit: 'ms',
        figure: percentile(
          turns.map((turn) => (isScreenOnly ? turn.sinceReply : turn.sinceSignal)),
          0.95,
        ),
        floor: POLL_MS,
        target: { times: isScreenOnly ? 0.5 : 0.05 },
      });
    }
  }
  await model.close();
  return rows;
}

const idleCpu = async (muster: Muster): Promise<number> =>
  median(await repeat(3, () => cpuPercent(muster.processes(), 5000)));

export async function manyIdle({ muster, withAnotherMuster, scale }: Subjects): Promise<Row[]> {
  const crowd = scale > 1 ? crowdOf(scale) : { live: 200, registered: 200 };
  return withAnotherMuster(async (alone) => {
    await Promise.all([addCrowd(alone, { live: 1, registered: 1 }), addCrowd(muster, crowd)]);
    for (const one of [alone, muster]) await one.open();
    await sleep(SETTLE_MS);
    const [floor, figure] = await Promise.all([idleCpu(alone), idleCpu(muster)]);
    const name = `CPU with ${crowd.live} idle sessions, against 1`;
    return [{ name, unit: '%', figure, floor, target: { times: 2 } }];
  });
}
