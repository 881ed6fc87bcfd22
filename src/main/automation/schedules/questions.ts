import { randomUUID } from 'node:crypto';
import type { AutomationRef, Escalation } from '../../../shared/automation.ts';
import { withHiddenShown } from '../../../shared/inbox.ts';
import { fenced } from '../../sharing/markdown.ts';
import type { Automations } from '../automations.ts';
import { factsOf } from './describe.ts';
import type { StoredSchedule } from './store.ts';

// What a schedule puts before the user.

export const [ALLOW, REFUSE, RUN_AGAIN, PAUSE] = ['Allow', 'Refuse', 'Run it again', 'Pause it'];

export const refOf = ({ id }: Pick<StoredSchedule, 'id'>): AutomationRef => ({ kind: 'schedule', id });

function ask(
  { escalations }: Automations,
  schedule: StoredSchedule,
  question: Omit<Escalation, 'id' | 'at'>,
): void {
  escalations.raise({ ...question, id: `schedule-${randomUUID().slice(0, 8)}`, origin: refOf(schedule) });
}

export function askConsent(automations: Automations, schedule: StoredSchedule): void {
  const { parts } = automations;
  const facts = Object.entries(factsOf(parts, schedule)).map(([label, value]) => `${label}: ${value}`);
  ask(automations, schedule, {
    title: `Allow the schedule "${schedule.name}"?`,
    text: `An agent asks for this to run unattended.\n\n${fenced(withHiddenShown(facts.join('\n')))}`,
    sessionId: parts.registry.session(schedule.madeBy ?? '')?.id,
    choices: [ALLOW, REFUSE],
  });
}

export function askAboutFailure(automations: Automations, schedule: StoredSchedule, failure: string): void {
  ask(automations, schedule, {
    title: `The schedule "${schedule.name}" could not run`,
    text: failure,
    choices: [RUN_AGAIN, PAUSE],
  });
}
