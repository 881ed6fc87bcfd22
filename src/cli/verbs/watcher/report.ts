import type { Watcher, WatcherEvent } from '../../../shared/watcher.ts';
import { type Cell, table } from '../../output/table.ts';

export const nameArgument = { name: { help: "the watcher's name", names: 'watcher' } } as const;

const COLORS = { healthy: 'green', warning: 'yellow', error: 'red', stopped: 'dim' } as const;

const stamp = (at: number): string => new Date(at).toISOString();

export const healthCell = ({ health }: Watcher): Cell => ({ text: health, color: COLORS[health] });
export const localTime = (at: number): string => new Date(at).toLocaleString('sv');

/** agent-deck's keys, and then Muster's. */
export function watcherJson(watcher: Watcher): Record<string, unknown> {
  const { id, name, type, health, problem, address, waiting, queued, refused, lastEventAt } = watcher;
  return {
    id,
    name,
    type,
    status: watcher.isRunning ? 'running' : 'stopped',
    events_per_hour: watcher.eventsPerHour,
    health,
    health_status: watcher.isRunning ? health : 'unknown',
    last_event_ts: lastEventAt === undefined ? null : stamp(lastEventAt),
    error_count: watcher.errorCount,
    created_at: stamp(watcher.createdAt),
    updated_at: stamp(watcher.updatedAt),
    problem,
    address,
    secret_file: watcher.secretFile,
    waiting,
    queued,
    refused,
  };
}

export function eventJson(event: WatcherEvent): Record<string, unknown> {
  const { id, watcher, type, at, sender, subject, url, state, doubt, conductor = '', group } = event;
  return {
    id,
    watcher,
    type,
    timestamp: stamp(at),
    sender,
    subject,
    url,
    state,
    doubt,
    routed_to: conductor,
    group,
  };
}

export function fateOf({ state, conductor, doubt }: WatcherEvent): string {
  if (state === 'queued') return `queued for ${conductor}`;
  if (state === 'delivered') return `delivered to ${conductor}`;
  return doubt ? `${state}, may be forged` : state;
}

export function eventTable(events: WatcherEvent[]): string {
  return table(
    events.map((event) => [
      String(event.id),
      localTime(event.at),
      event.sender,
      fateOf(event),
      event.subject,
    ]),
    { header: ['EVENT', 'TIME', 'SENDER', 'STATE', 'SUBJECT'], shrinkable: [2, 4] },
  );
}
