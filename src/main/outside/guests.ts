import { shell } from '../agents/shell/shell.ts';
import type { Launch } from '../registry/records.ts';
import { isGuestInForeground } from '../sessions/guest.ts';
import type { Monitor } from '../sessions/monitor.ts';
import { now } from '../sessions/statuses.ts';
import { processes } from '../system/processes.ts';
import { groupAgents, surroundingsOf, withCommandLines } from './agent-processes.ts';
import type { Workshop } from './discover.ts';
import { watchForeground } from './foreground-watch.ts';

type Visit = Pick<Launch, 'guest' | 'folder'>;

const NOBODY: Visit = { guest: undefined, folder: undefined };

/** The agent in the foreground of the terminal whose first process is `pid`. */
async function visitAt(pid: number): Promise<Visit> {
  const [first] = await processes.list([pid]);
  if (!first) return NOBODY;
  const group = (await processes.list()).filter(({ groupId }) => groupId === first.foregroundGroupId);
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
    const visit = await visitAt(pid);
    if (!visit.guest && !before.guest) return;
    await lifecycle.exclusively(sessionId, async (session) => {
      if (isClosed || !session.launch || lifecycle.monitor(sessionId) !== monitor) return;
      await lifecycle.detach(sessionId);
      const changes = { launch: { ...session.launch, ...visit }, conversation: undefined };
      registry.changeSession(sessionId, changes);
      statuses.apply(sessionId, now('process', { kind: visit.guest ? 'agent-began' : 'agent-left' }));
      await lifecycle.attach({ ...session, ...changes }, changes.launch);
      lifecycle.follow({ ...session, ...changes }, pid);
    });
  }

  lifecycle.followed.add((monitor) => {
    const { sessionId } = monitor;
    if (registry.session(sessionId)?.tool !== shell.name) return;
    const report = (err: unknown): void =>
      log.warn({ err, session: sessionId }, 'could not look for an agent');
    monitor.onClose(watchForeground(monitor, () => look(monitor).catch(report)));
  });
  return { close: () => void (isClosed = true) };
}
