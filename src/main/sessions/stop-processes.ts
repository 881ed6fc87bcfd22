import { MusterError } from '../../shared/errors.ts';
import type { ProcessInfo } from '../system/process-info.ts';
import { processes, signalAndWait, withDescendants } from '../system/processes.ts';
import { SESSION_VARIABLE } from './launch-plan.ts';

const GRACE_MS = 3000;
/** Processes can fork while they are being killed, so the search is repeated. */
const KILL_ROUNDS = 5;

type Scan = Promise<{ table: ProcessInfo[]; owners: Map<number, string> }>;

const nextScans = new Map<string, Scan>();

/** Sessions that stop at the same moment share one look at the process table. */
function scan(variable: string): Scan {
  const next =
    nextScans.get(variable) ??
    new Promise(setImmediate).then(async () => {
      nextScans.delete(variable);
      const table = await processes.list();
      const pids = table.map(({ pid }) => pid);
      return { table, owners: await processes.variable(pids, variable) };
    });
  nextScans.set(variable, next);
  return next;
}

/** Those below the terminal's program, and those that left it, such as daemons, but still carry the session's id. */
async function processesOf(
  sessionId: string,
  rootPid: number | undefined,
  variable: string,
): Promise<ProcessInfo[]> {
  const { table, owners } = await scan(variable);
  // The app may have been opened from within this session. It is spared, with its own helpers.
  const app = withDescendants(table, [process.pid]);
  const marked = table
    .filter(({ pid }) => owners.get(pid) === sessionId && !app.has(pid))
    .map(({ pid }) => pid);
  const found = withDescendants(
    table.filter(({ pid }) => pid !== process.pid),
    rootPid ? [rootPid, ...marked] : marked,
  );
  return table.filter(({ pid }) => found.has(pid));
}

/** Ends all of a session's processes: first as a closing terminal would, then by force. `variable` holds the id. */
export async function stopProcesses(
  sessionId: string,
  rootPid: number | undefined,
  variable = SESSION_VARIABLE,
): Promise<void> {
  const first = await processesOf(sessionId, rootPid, variable);
  if (first.length === 0) return;
  let left = await signalAndWait(first, ['SIGHUP', 'SIGTERM', 'SIGCONT'], GRACE_MS);
  for (let round = 0; round < KILL_ROUNDS; round++) {
    const isRootLeft = left.some(({ pid }) => pid === rootPid);
    const targets = [...left, ...(await processesOf(sessionId, isRootLeft ? rootPid : undefined, variable))];
    if (targets.length === 0) return;
    left = await signalAndWait(targets, ['SIGKILL'], GRACE_MS);
    if (left.length > 0) break;
  }
  const pids = left.map(({ pid }) => pid).join(', ') || 'that keep forking';
  throw new MusterError(
    'INVALID_OPERATION',
    `Processes ${pids} would not end. End them by hand, then try again.`,
  );
}
