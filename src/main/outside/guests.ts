import { inspectCommand } from '../agents/command-line.ts';
import { shell } from '../agents/shell/shell.ts';
import type { Launch } from '../registry/records.ts';
import { isGuestInForeground } from '../sessions/guest.ts';
import type { Monitor } from '../sessions/monitor.ts';
import { now } from '../sessions/statuses.ts';
import { processes } from '../system/processes.ts';
import { groupAgents, surroundingsOf, withCommandLines } from './agent-processes.ts';
import type { Workshop } from './discover.ts';
import { watchForeground } from './foreground-watch.ts';
import { unknownPids } from './known-processes.ts';

type Visit = Pick<Launch, 'guest' | 'folder'>;

const NOBODY: Visit = { guest: undefined, folder: undefined };

const EARLY_LOOKS_MS = [1000, 5000];

/** Whether a session's command line is a shell that the user types into, such as `zsh -l`. */
function isInteractive(command: string | undefined): boolean {
  if (command === undefined) return true;
  const [program = '', ...args] = inspectCommand(command).words ?? [];
  return /(^|\/)(\w*sh|nu)$/.test(program) && args.every((arg) => arg.startsWith('-'));
}

/** The agent in the foreground of the terminal whose first process is `pid`. */
async function visitAt(pid: number, monitors: Monitor[]): Promise<Visit> {
  const [first] = await processes.list([pid]);
  if (!first) return NOBODY;
  const group = (await processes.list(await unknownPids(monitors))).filter(
    ({ groupId }) => groupId === first.foregroundGroupId,
  );
  const [tree] = groupAgents(await withCommandLines(group));
  const surroundings = tree && (await surroundingsOf(tree));
  if (!surroundings) return NOBODY;
  const { root, adapter } = tree;
  return {
    guest: { tool: adapter.name, pid: root.pid, startedAt: root.startedAt, cwd: surroundings.cwd },
    folder: surroundings.folder,
  };
}

/** While an agent that the user started by hand runs in a shell session, the session is followed as that agent's. */
export function recogniseGuests({ lifecycle, registry, statuses, log }: Workshop): { close(): void } {
  let isClosed = false;

  async function look(monitor: Monitor): Promise<void> {
    const { sessionId, launch: before, pid } = monitor;
    if (!pid || (before.guest && (await isGuestInForeground(before.guest)))) return;
    const visit = await visitAt(pid, lifecycle.monitors());
    if (!visit.guest && !before.guest) return;
    await lifecycle.exclusively(sessionId, async (session) => {
      if (isClosed || !session.launch || lifecycle.monitor(sessionId) !== monitor) return;
      await lifecycle.detach(sessionId);
      const changes = { launch: { ...session.launch, ...visit }, conversation: undefined };
      registry.noteSession(sessionId, changes);
      statuses.apply(sessionId, now('process', { kind: visit.guest ? 'agent-began' : 'agent-left' }));
      await lifecycle.attach({ ...session, ...changes }, changes.launch);
      lifecycle.follow({ ...session, ...changes }, pid);
    });
  }

  lifecycle.followed.add((monitor) => {
    const { sessionId } = monitor;
    const session = registry.session(sessionId);
    if (session?.tool !== shell.name) return;
    const report = (err: unknown): void =>
      log.warn({ err, session: sessionId }, 'could not look for an agent');
    const lookNow = (): Promise<void> => look(monitor).catch(report);
    if (monitor.launch.guest || isInteractive(session.command))
      return monitor.onClose(watchForeground(monitor, lookNow));
    // A command line may be a script that starts an agent. A server that prints all day is not watched for one.
    const timers = EARLY_LOOKS_MS.map((ms) => setTimeout(lookNow, ms).unref());
    monitor.onClose(() => timers.forEach(clearTimeout));
  });
  return { close: () => void (isClosed = true) };
}
