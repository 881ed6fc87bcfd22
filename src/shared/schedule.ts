/** A new session for each run. */
export interface ScheduledLaunch {
  path: string;
  /** A tool's name, or a command line that starts an agent. */
  command: string;
  model?: string;
  group?: string;
  account?: string;
  inWorktree: boolean;
  /** How many of its sessions stay in the list. Older ones are archived. */
  keep: number;
}

export const DEFAULT_KEEP = 5;

/** A prompt at set times, to one session or to a new one each time. */
export interface Schedule {
  id: string;
  name: string;
  /** A cron expression, or a single date and time. */
  cron: string;
  timeZone: string;
  text: string;
  sessionId?: string;
  launch?: ScheduledLaunch;
  /** One that an agent has `proposed` does nothing until the user allows it. */
  state: 'active' | 'proposed' | 'paused' | 'done' | 'stopped';
  nextAt?: number;
  lastRunAt?: number;
  /** Why the last run failed. */
  failure?: string;
}

export function localTimeZone(): string {
  return new Intl.DateTimeFormat().resolvedOptions().timeZone ?? 'UTC';
}

const formats = new Map<string, Intl.DateTimeFormat>();

/** Such as "Mon 4 Jan, 09:00". */
export function timeIn(timeZone: string, at: number): string {
  const format =
    formats.get(timeZone) ??
    new Intl.DateTimeFormat('en-GB', {
      timeZone,
      weekday: 'short',
      day: 'numeric',
      month: 'short',
      hour: '2-digit',
      minute: '2-digit',
    });
  formats.set(timeZone, format);
  return format.format(at);
}
