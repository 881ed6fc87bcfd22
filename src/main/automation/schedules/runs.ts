import { withoutMentions } from '../../../shared/message.ts';
import { type ScheduledLaunch, timeIn } from '../../../shared/schedule.ts';
import type { Session } from '../../../shared/session.ts';
import { freeTitle } from '../../sessions/new-session.ts';
import type { AutomationParts } from '../automations.ts';
import { tellSession } from '../tell-session.ts';
import type { Run, StoredSchedule } from './store.ts';

/** Archived sessions are written with every change to the registry, so they cannot grow without end. */
const KEPT_ARCHIVED = 100;

const isBusy = ({ state }: Session): boolean => ['queued', 'starting', 'working', 'blocked'].includes(state);

/** A pasted `!cmd` or `/cmd` would run without asking, so the origin comes first. */
function promptOf({ name, text, madeBy }: StoredSchedule): string {
  const prompt = `[Muster schedule "${name}"] ${text}`;
  return madeBy === undefined ? prompt : withoutMentions(prompt);
}

/** Why another run would pile on the last one, if it would. */
export function heldBy(parts: AutomationParts, schedule: StoredSchedule): string | undefined {
  const lastId = schedule.launch ? schedule.launched.at(-1) : schedule.sessionId;
  if (!lastId || !parts.registry.session(lastId)) return undefined;
  const session = parts.view(lastId);
  const isOpen = parts.messages.openFor(lastId).some(({ id }) => id === schedule.messageId);
  const hasEnded = session.state === 'stopped' || (session.state === 'failed' && !session.terminalId);
  if (hasEnded || !(isOpen || (schedule.launch && isBusy(session)))) return undefined;
  return `"${session.title}" ${session.state === 'blocked' ? 'waits for you' : 'has not finished the last run'}`;
}

/** Resolves to the id of the session that has the prompt. */
export async function beginRun(parts: AutomationParts, schedule: StoredSchedule, run: Run): Promise<string> {
  const { name, timeZone, launch, sessionId = '' } = schedule;
  if (!launch) {
    await tellSession(parts, sessionId, run.requestId, promptOf(schedule));
    return sessionId;
  }
  const { path, command, model, group, account, inWorktree } = launch;
  const session = await parts.callOnce(run.requestId)('session.add', {
    path,
    command,
    model,
    group,
    account,
    title: freeTitle(parts, `${name} ${timeIn(timeZone, run.dueAt).replace(/^\S+ /, '').replace(',', '')}`),
    task: promptOf(schedule),
    worktree: inWorktree ? {} : undefined,
    start: true,
  });
  return session.id;
}

/** Archives the sessions of old runs, except those that the user has taken up. Resolves to those left to look after. */
export async function tidy(
  parts: AutomationParts,
  launched: string[],
  { keep }: ScheduledLaunch,
): Promise<string[]> {
  const call = parts.callOnce();
  const ids = launched.filter((id) => parts.registry.session(id));
  const released = new Set<string>();
  for (const [index, id] of ids.slice(0, -keep).entries()) {
    if (!parts.registry.session(id)) continue;
    const session = parts.view(id);
    const nextRunAt = parts.registry.session(ids[index + 1] ?? '')?.createdAt ?? Infinity;
    const hasWorkedSince = (parts.statuses.get(id)?.outcomeAt ?? 0) > nextRunAt;
    const wasBroughtBack = !session.archivedAt && index < ids.length - keep - 1;
    if (isBusy(session) || session.pin || session.notes || hasWorkedSince || wasBroughtBack) released.add(id);
    else if (!session.archivedAt) await call('session.archive', { session: id, archived: true });
    else if (index < ids.length - keep - KEPT_ARCHIVED) {
      if (!session.worktree) await call('session.remove', { session: id });
      released.add(id);
    }
  }
  return ids.filter((id) => !released.has(id));
}
