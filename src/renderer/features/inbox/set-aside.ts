import { type InboxItem, MAX_SNOOZE_MS } from '../../../shared/inbox.ts';
import { count } from '../../../shared/numbers.ts';
import type { Session } from '../../../shared/session.ts';
import { call } from '../../bridge.ts';
import { clockTime } from '../../ui/clock-time.ts';
import { openOverlay } from '../overlays/store.ts';
import { attempt } from '../overlays/toast-store.ts';
import { handle } from './store.ts';

const UNITS = { minute: 60_000, hour: 3_600_000, day: 86_400_000 };
const MORNING_HOUR = 9;

type Span = [label: string, milliseconds: number];

const span = (amount: number, unit: keyof typeof UNITS): Span => [count(amount, unit), amount * UNITS[unit]];

/** A number that is typed is offered in each unit. */
function spansFor(query: string): Span[] {
  const typed = Number(/^\d+/.exec(query)?.[0]);
  if (typed > 0) return [span(typed, 'minute'), span(typed, 'hour'), span(typed, 'day')];
  const morning = new Date();
  morning.setHours(morning.getHours() < MORNING_HOUR ? MORNING_HOUR : MORNING_HOUR + 24, 0, 0, 0);
  return [
    span(20, 'minute'),
    span(1, 'hour'),
    span(3, 'hour'),
    ['The morning', morning.getTime() - Date.now()],
  ];
}

export function pickTime(title: string, onPick: (milliseconds: number) => void): void {
  openOverlay({
    kind: 'pick',
    title,
    emptyText: 'Type a time of up to 30 days, such as 45m, 2h or 3d.',
    choices: (query) =>
      spansFor(query)
        .filter(([, time]) => time <= MAX_SNOOZE_MS)
        .map(([label, time]) => ({
          key: label,
          section: 'Choose one, or type a number',
          name: label,
          keywords: label.replace(/[ ,]/g, ''),
          content: `${label}, until ${clockTime(Date.now() + time)}`,
          pick: () => onPick(time),
        })),
  });
}

export function markRead(item: InboxItem): Promise<unknown> {
  const run = (): Promise<unknown> => call('inbox.markUnread', { session: item.sessionId ?? '' });
  return handle(item, call('inbox.markRead', { item: item.id }), { label: `Done with ${item.title}`, run });
}

export function wake(item: InboxItem): Promise<unknown> {
  const waking = call('inbox.snooze', { item: item.id, time: null });
  return item.snoozedUntil && !item.isMuted ? handle(item, waking) : waking;
}

export function snooze(item: InboxItem): void {
  pickTime('Snooze for…', (time) => {
    const snoozing = call('inbox.snooze', { item: item.id, time });
    attempt(handle(item, snoozing, { label: `Snoozed ${item.title}`, run: () => wake(item) }));
  });
}

export function setMuted({ id, title, item }: Session, muted: boolean): Promise<unknown> {
  const set = (to: boolean): Promise<unknown> => call('inbox.muteSession', { session: id, muted: to });
  if (!muted || !item || item.snoozedUntil) return set(muted);
  return handle(item, set(true), { label: `Muted ${title}`, run: () => set(false) });
}
