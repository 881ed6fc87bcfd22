import type { Automation } from '../../../shared/automation.ts';
import { type Schedule, timeIn } from '../../../shared/schedule.ts';
import type { AutomationParts } from '../automations.ts';
import type { StoredSchedule } from './store.ts';

export function scheduleView(stored: StoredSchedule): Schedule {
  const { id, name, cron, timeZone, text, sessionId, launch, state, nextAt, lastRunAt, failure } = stored;
  return { id, name, cron, timeZone, text, sessionId, launch, state, nextAt, lastRunAt, failure };
}

/** All that it would do, which is also what the user is asked to allow. */
export function factsOf({ registry }: AutomationParts, schedule: StoredSchedule): Record<string, string> {
  const { cron, timeZone, text, launch, sessionId = '' } = schedule;
  const facts = {
    When: `${cron} (${timeZone})`,
    Session: launch ? undefined : (registry.session(sessionId)?.title ?? 'removed'),
    Launches: launch?.command,
    Folder: launch && `${launch.path}${launch.inWorktree ? ', in a new worktree' : ''}`,
    Model: launch?.model,
    Account: launch?.account,
    Group: launch?.group,
    Keeps: launch && (launch.keep === 1 ? 'the last session' : `the last ${launch.keep} sessions`),
    Prompt: text,
  };
  return Object.fromEntries(
    Object.entries(facts).flatMap(([label, value]) => (value ? [[label, value]] : [])),
  );
}

function summaryOf({ state, nextAt, timeZone, failure, skipped, pending }: StoredSchedule): string {
  if (state === 'proposed') return 'Waits for you to allow it';
  if (state === 'done') return failure ?? 'It has no more times';
  if (state !== 'active') return 'No run until it is resumed';
  const next = nextAt ? `Next run ${timeIn(timeZone, nextAt)}` : pending ? 'Its last run begins' : '';
  if (failure) return `${failure} ${next}`;
  return skipped > 0 ? `${next}; ${skipped} skipped while the last one goes on` : next;
}

export function automationOf(parts: AutomationParts, schedule: StoredSchedule): Automation {
  const { id, name, state, failure, launch, launched, sessionId } = schedule;
  return {
    kind: 'schedule',
    id,
    name,
    state: state === 'proposed' ? 'paused' : state === 'active' && failure ? 'trouble' : state,
    summary: summaryOf(schedule),
    facts: factsOf(parts, schedule),
    sessionId: launch ? launched.at(-1) : sessionId,
  };
}
