import { randomBytes } from 'node:crypto';
import { contract, type ParsedInput } from '../../../shared/contract.ts';
import { MusterError } from '../../../shared/errors.ts';
import { localTimeZone, type Schedule } from '../../../shared/schedule.ts';
import type { Automations } from '../../automation/automations.ts';
import { scheduleView } from '../../automation/schedules/describe.ts';
import { Schedules } from '../../automation/schedules/schedules.ts';
import { comingTimes } from '../../automation/schedules/times.ts';
import { agentSession } from '../../automation/tell-session.ts';
import { findSession } from '../../registry/find-session.ts';
import { callerOf, isFromAgent, localSession, refuseAgent } from '../../sessions/caller.ts';
import { newSession, prepareTask } from '../../sessions/new-session.ts';
import type { EngineParts, Handlers, Named } from './handler.ts';

const MAX_SCHEDULES = 200;
const MAX_BY_ONE_AGENT = 5;
const KEPT_SPENT = 20;
/** An agent that wants to be prompted more often than this needs the user's consent. */
const AGENTS_GAP_MS = 5 * 60_000;
/** Enough times to meet the closest pair of an expression that runs in bursts. */
const TIMES_CHECKED = 60;

export function scheduleHandlers(parts: EngineParts, automations: Automations): Handlers<Named<'schedule'>> {
  const schedules = new Schedules(automations);
  automations.runners.set('schedule', schedules);
  const { store } = schedules;

  /** Refuses now what would fail at the first run. */
  async function targetOf({
    session,
    launch,
    text,
  }: ParsedInput<'schedule.add'>): Promise<Pick<Schedule, 'sessionId' | 'launch'>> {
    if ((session === undefined) === (launch === undefined))
      throw new MusterError(
        'INVALID_INPUT',
        'A schedule either prompts a session or launches one. Name one of the two.',
      );
    if (!launch) {
      const { id, title } = findSession(parts.registry, session ?? '');
      if (agentSession(automations.parts, id)) return { sessionId: id };
      throw new MusterError(
        'INVALID_OPERATION',
        `"${title}" is archived or is no agent, so it takes no prompt.`,
      );
    }
    const trial = newSession(parts, contract['session.add'].input.parse(launch), undefined);
    prepareTask(parts, trial, { task: text });
    const { path, tool, command = tool } = trial;
    if (launch.inWorktree && !(await automations.parts.callOnce()('worktree.repository', { path })))
      throw new MusterError('INVALID_INPUT', `${path} is in no git repository, so it has no worktrees.`);
    return { launch: { ...launch, path, command } };
  }

  /** Otherwise agents' one-time reminders would in time leave no room for the user's own. */
  async function dropSpentReminders(): Promise<void> {
    const spent = store
      .all()
      .filter(
        ({ madeBy, state, messageId, failure }) =>
          madeBy !== undefined && state === 'done' && !messageId && !failure,
      );
    await Promise.allSettled(spent.slice(0, -KEPT_SPENT).map(({ id }) => schedules.remove(id)));
  }

  function requireRoom(madeBy: string | undefined): void {
    const all = store.all();
    if (all.length >= MAX_SCHEDULES)
      throw new MusterError(
        'LIMIT_REACHED',
        `There are ${MAX_SCHEDULES} schedules already. Remove one first.`,
      );
    if (
      madeBy !== undefined &&
      all.filter((one) => one.madeBy === madeBy && one.state !== 'done').length >= MAX_BY_ONE_AGENT
    )
      throw new MusterError(
        'LIMIT_REACHED',
        `An agent can have ${MAX_BY_ONE_AGENT} schedules. Remove one first.`,
      );
  }

  return {
    'schedule.list': () => store.all().map(scheduleView),

    'schedule.add': async (input, { caller, requestId }) => {
      const earlier = requestId && store.all().find((one) => one.requestId === requestId);
      if (earlier) return scheduleView(earlier);
      const { name, cron, text, timeZone = localTimeZone() } = input;
      if (input.replaces) await refuseAgent(parts, caller, 'change a schedule');
      const before = input.replaces ? store.find(input.replaces) : undefined;
      const madeBy = (await isFromAgent(parts, caller))
        ? (localSession(await callerOf(parts, caller))?.id ?? '')
        : undefined;
      const target = await targetOf(input);
      const times = await comingTimes({ cron, timeZone }, madeBy === undefined ? 1 : TIMES_CHECKED);
      if (!before) await dropSpentReminders();
      if (!before) requireRoom(madeBy);

      const isFrequent = times.some((at, index) => at - (times[index - 1] ?? 0) < AGENTS_GAP_MS);
      const needsConsent = madeBy !== undefined && (target.sessionId !== madeBy || isFrequent);
      const kept = before?.state === 'paused' || before?.state === 'stopped' ? before.state : undefined;
      const state = needsConsent ? 'proposed' : (kept ?? 'active');
      const id = before?.id ?? randomBytes(4).toString('hex');
      const nextAt = state === 'active' ? times[0] : undefined;
      return scheduleView(
        await schedules.put({
          id,
          name,
          cron,
          timeZone,
          text,
          ...target,
          state,
          nextAt,
          madeBy,
          needsConsent,
          requestId,
        }),
      );
    },

    'schedule.preview': ({ cron, timeZone = localTimeZone() }) => comingTimes({ cron, timeZone }, 3),

    'schedule.run': async ({ schedule }, { caller, requestId }) => {
      await refuseAgent(parts, caller, 'run a schedule');
      return scheduleView(await schedules.runNow(store.find(schedule).id, requestId));
    },

    'schedule.remove': async (input, { caller }) => {
      const schedule = store.find(input.schedule);
      const own = localSession(await callerOf(parts, caller));
      if (!own || schedule.madeBy !== own.id)
        await refuseAgent(parts, caller, 'remove a schedule that is not its own');
      await schedules.remove(schedule.id);
      return scheduleView(schedule);
    },
  };
}
