import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { MessageStore } from '../../src/main/messaging/message-store.ts';
import { EventLog } from '../../src/main/sessions/event-log.ts';
import { openDatabase, transaction } from '../../src/main/system/sqlite.ts';
import { processesOf } from './processes.ts';
import { rendererPid } from './window.ts';
import type { World } from './world.ts';

const MB = 1024 * 1024;

/** How much each may rise from the second third to the last: a share, and an amount for noise. */
const SLACK = {
  'heap MB': [0.05, 2],
  'native MB': [0.1, 8],
  'renderer MB': [0.15, 30],
  'tmux MB': [0.15, 5],
  descriptors: [0, 12],
  'logs MB': [0, 2.1],
  'database MB': [0.1, 0.5],
  events: [0, 0],
  messages: [0.05, 0],
} as const;

export type Levels = Record<keyof typeof SLACK, number>;

/** Fills the stores to their limits, as months of use would, so that a run can show that they stay there. */
export function ageHome({ machine }: World): void {
  const { paths } = machine.sandbox;
  const database = openDatabase(paths.database, () => {});
  const [events, messages] = [new EventLog(database), new MessageStore(database)];
  transaction(database, () => {
    const sessionId = crypto.randomUUID();
    for (let count = 0; count < 10_000; count++)
      events.add({ at: Date.now(), sessionId, title: 'title-0', kind: 'finished', text: '● word-0' }, true);
    for (let count = 0; count < 2000; count++) {
      messages.add({ id: `old-${count}`, sessionId, kind: 'send', text: 'An old message', hops: 0 });
      messages.update(`old-${count}`, { state: 'answered' });
    }
  });
  database.close();
  mkdirSync(paths.logs, { mode: 0o700 });
  for (const suffix of ['', '.1', '.2', '.3'])
    writeFileSync(join(paths.logs, `engine.log${suffix}`), '{"msg":"earlier"}\n'.repeat(115_000));
}

function residentMb(pid: number | undefined): number {
  return pid ? Number(/RssAnon:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]) / 1024 : 0;
}

const megabytesOf = (files: string[]): number =>
  files.reduce((sum, file) => sum + (statSync(file, { throwIfNoEntry: false })?.size ?? 0), 0) / MB;

export async function measure(world: World): Promise<Levels> {
  const { sandbox, heapOf } = world.machine;
  const { call, paths } = sandbox;
  const { pid } = await call('engine.info', {});
  const all = processesOf(world);
  const pidOf = (wanted: string): number | undefined => all.find(({ role }) => role === wanted)?.pid;
  const database = new DatabaseSync(paths.database, { readOnly: true });
  const rows = (table: string): number =>
    Number(database.prepare(`SELECT count(*) n FROM ${table}`).get()!.n);
  const stored = { events: rows('events'), messages: rows('messages') };
  database.close();
  const heap = await heapOf(pid);
  return {
    'heap MB': heap.used / MB,
    // V8's spare room swings by 50 MB within minutes, which would hide a leak or pass for one.
    'native MB': residentMb(pid) - heap.resident / MB,
    'renderer MB': residentMb(await rendererPid(world)),
    'tmux MB': residentMb(pidOf('tmux server')),
    descriptors: readdirSync(`/proc/${pid}/fd`).length,
    'logs MB': megabytesOf(readdirSync(paths.logs).map((name) => join(paths.logs, name))),
    'database MB': megabytesOf([paths.database, `${paths.database}-wal`]),
    ...stored,
  };
}

const NAMES = Object.keys(SLACK) as (keyof Levels)[];

export function medianOf(samples: Levels[]): Levels {
  const median = (name: keyof Levels): number =>
    samples.map((sample) => sample[name]).sort((a, b) => a - b)[samples.length >> 1] ?? NaN;
  return Object.fromEntries(NAMES.map((name) => [name, Number(median(name).toFixed(1))])) as Levels;
}

export function stillRising(before: Levels, after: Levels): string[] {
  return NAMES.filter((name) => !(after[name] <= before[name] * (1 + SLACK[name][0]) + SLACK[name][1])).map(
    (name) => `${name} has not levelled off: ${before[name]}, then ${after[name]}`,
  );
}

export function tableOf(thirds: Levels[]): string {
  const line = (name: string, cells: unknown[]): string =>
    name.padEnd(16) + cells.map((cell) => String(cell).padStart(9)).join('');
  const rows = NAMES.map((name) =>
    line(
      name,
      thirds.map((third) => third[name]),
    ),
  );
  return [line('Median by third', [1, 2, 3]), ...rows].join('\n');
}
