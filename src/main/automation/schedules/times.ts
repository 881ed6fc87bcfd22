import { messageOf, MusterError } from '../../../shared/errors.ts';
import type { Schedule } from '../../../shared/schedule.ts';

export type Times = Pick<Schedule, 'cron' | 'timeZone'>;

function requireTimeZone(timeZone: string): void {
  try {
    new Intl.DateTimeFormat('en', { timeZone }).format();
  } catch {
    throw new MusterError(
      'INVALID_INPUT',
      `"${timeZone}" is no time zone. Give a name such as Europe/Berlin or UTC.`,
    );
  }
}

/** The first times after a moment; fewer if the expression has no more. */
export async function timesAfter({ cron, timeZone }: Times, after: number, count = 1): Promise<number[]> {
  requireTimeZone(timeZone);
  const { Cron } = await import('croner');
  try {
    // As in cron itself, "30 2,14 * * *" runs twice on the days when clocks change.
    const job = new Cron(cron, { timezone: timeZone, mode: '5-or-6-parts', fixedTimeRule: 'no-wildcard' });
    return job.nextRuns(count, new Date(after)).map(Number);
  } catch (error) {
    const cause = messageOf(error)
      .replace(/^Cron\w*: /, '')
      .replace(/\.$/, '');
    throw new MusterError(
      'INVALID_INPUT',
      `"${cron}" is no cron expression: ${cause}. It takes minute, hour, day, month and weekday, as in "0 9 * * 1-5".`,
    );
  }
}

/** As `timesAfter` from now, for times that the user gives. */
export async function comingTimes(times: Times, count: number): Promise<number[]> {
  const coming = await timesAfter(times, Date.now(), count);
  if (coming.length === 0)
    throw new MusterError('INVALID_INPUT', `"${times.cron}" names no time that is still to come.`);
  return coming;
}
