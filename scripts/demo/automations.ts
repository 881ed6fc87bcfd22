import { join } from 'node:path';
import type { Sandbox } from '../../test/rig/sandbox.ts';

const TRIAGE = 'Read the issues opened since yesterday, label them, and tell me which need a fix this week.';
export const TRIAGE_SESSION = 'code review';

/** What the stand-in does for the schedule's prompt. */
export const SCHEDULED_SCENES = {
  [`[Muster schedule "morning triage"] ${TRIAGE}`]: [
    { say: 'Four new issues, all labelled. One needs a fix this week: refunds over 1,000 are rounded down.' },
    { done: 'ok', summary: 'Labelled four issues; one needs a fix this week' },
  ],
};

/** A few schedules, of which one has run. It needs the session `TRIAGE_SESSION`. */
export async function seedAutomations(sandbox: Sandbox): Promise<void> {
  const { call, home } = sandbox;
  const launchIn = (repo: string) => ({
    path: join(home, 'code', repo),
    command: 'stand-in',
    inWorktree: true,
  });
  await call('schedule.add', {
    name: 'morning triage',
    cron: '0 9 * * 1-5',
    text: TRIAGE,
    session: TRIAGE_SESSION,
  });
  await call('schedule.add', {
    name: 'dependency updates',
    cron: '0 2 * * 1',
    text: 'Update the dependencies, run the tests, and open a pull request.',
    launch: launchIn('api'),
  });
  const { id } = await call('schedule.add', {
    name: 'drift check',
    cron: '0 */6 * * *',
    text: 'Compare the plan with what is deployed, and report any difference.',
    launch: launchIn('infra'),
  });
  await call('automation.pause', { kind: 'schedule', id });
  await call('schedule.run', { schedule: 'morning triage' });
  await sandbox.untilState(TRIAGE_SESSION, 'finished');
  await call('inbox.markRead', { item: TRIAGE_SESSION });
}
