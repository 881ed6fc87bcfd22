import { type FSWatcher, mkdirSync, readdirSync, watch } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { parseJson, readTextFile } from '../../system/files.ts';
import { Listeners } from '../../system/listeners.ts';
import { lineage } from '../../system/processes.ts';
import type { RunningAgent } from '../adapter.ts';
import type { AskedQuestion, Phase, Signal } from '../signals.ts';

// Claude Code keeps `sessions/PID.json` up to date through every transition, also those that fire no hook.

const statusSchema = z.object({
  pid: z.int(),
  kind: z.literal('interactive'),
  sessionId: z.string(),
  status: z.string().optional(),
  waitingFor: z.string().optional(),
  statusUpdatedAt: z.number().optional(),
  promptedAt: z.number().optional().catch(undefined),
});

export type StatusFile = z.infer<typeof statusSchema>;

/** A turn that is over within one frame is never reported. If no `busy` follows a prompt, `idle` is said again. */
const BUSY_WITHIN_MS = 1500;

const QUESTIONS: Record<string, AskedQuestion> = {
  'permission prompt': { kind: 'permission', summary: 'Needs your permission', isVague: true },
  'input needed': { kind: 'question', summary: 'Has a question', isVague: true },
};

export function readStatusFile(folder: string, pid: number): StatusFile | undefined {
  return statusSchema.safeParse(parseJson(readTextFile(join(folder, 'sessions', `${pid}.json`)) ?? '')).data;
}

function signalsOf({ status, waitingFor = '' }: StatusFile): Signal[] {
  if (status === 'idle' || status === 'busy') return [{ kind: 'phase', phase: status }];
  if (status !== 'waiting') return [];
  const question = QUESTIONS[waitingFor] ?? { kind: 'dialog', summary: 'A dialog is open', isVague: true };
  return [{ kind: 'phase', phase: 'waiting', question }];
}

export function phaseOf({ folder, pid }: RunningAgent): Phase | undefined {
  const file = readStatusFile(folder, pid);
  return file && signalsOf(file).find((signal) => signal.kind === 'phase')?.phase;
}

const pidOf = (fileName: string | null): number => Number(/^(\d+)\.json$/.exec(fileName ?? '')?.[1]);

/** One watcher for each folder, however many sessions use it. */
const watched = new Map<string, { watcher: FSWatcher; listeners: Listeners<[pid: number]> }>();

function onFileChange(folder: string, listener: (pid: number) => void): () => void {
  let entry = watched.get(folder);
  if (!entry) {
    const listeners = new Listeners<[number]>();
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const watcher = watch(folder, (_event, name) => pidOf(name) && listeners.emit(pidOf(name))).on(
      'error',
      () => {},
    );
    watched.set(folder, (entry = { watcher, listeners }));
  }
  const { watcher, listeners } = entry;
  const remove = listeners.add(listener);
  for (const pid of readdirSync(folder).map(pidOf)) if (pid) listener(pid);
  return () => {
    remove();
    if (listeners.size === 0 && watched.delete(folder)) watcher.close();
  };
}

export function watchStatus(agent: RunningAgent, report: (signals: Signal[]) => void): () => void {
  /** The Claude nearest below the terminal's first process. A deeper one was started by it. */
  let own: { pid: number; depth: number } | undefined;
  let lastReport = '';
  let unreportedTurn: NodeJS.Timeout | undefined;

  function read(pid: number): void {
    const file = readStatusFile(agent.folder, pid);
    const identity = `${file?.status} ${file?.waitingFor} ${file?.statusUpdatedAt}`;
    clearTimeout(unreportedTurn);
    if (
      file?.status === 'idle' &&
      (file.promptedAt ?? 0) > (file.statusUpdatedAt ?? Infinity) &&
      lastReport
    ) {
      unreportedTurn = setTimeout(() => report(signalsOf(file)), BUSY_WITHIN_MS);
    }
    if (!file || identity === lastReport) return;
    lastReport = identity;
    report(signalsOf(file));
  }

  async function consider(pid: number): Promise<void> {
    // A killed Claude leaves its file behind; its lineage is then empty.
    const depth = (await lineage(pid)).indexOf(agent.pid);
    if (depth < 0 || (own && own.depth < depth)) return;
    own = { pid, depth };
    read(pid);
  }

  const stop = onFileChange(join(agent.folder, 'sessions'), (pid) => {
    if (pid === own?.pid) read(pid);
    else if (own?.depth !== 0) void consider(pid);
  });
  return () => {
    stop();
    clearTimeout(unreportedTurn);
  };
}
