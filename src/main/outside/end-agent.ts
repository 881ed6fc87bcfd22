import { AdvisedError } from '../../shared/errors.ts';
import { processes, signalAndWait, withDescendants } from '../system/processes.ts';
import type { FoundAgent, Workshop } from './discover.ts';

const GRACE_MS = 5000;

/** Ends an agent and the programs that it runs. Its conversation stays on disk. */
export async function endAgent({ lifecycle }: Workshop, agent: FoundAgent, force: boolean): Promise<void> {
  const { session, byHand } = agent;
  if (session && !byHand) return lifecycle.exclusively(session.id, (current) => lifecycle.stop(current));

  const table = await processes.list();
  const own = table.filter(({ pid, startedAt }) =>
    byHand?.members.some((member) => member.pid === pid && member.startedAt === startedAt),
  );
  // The agent may have opened the app. That is spared, with its sessions.
  const below = withDescendants(
    table.filter(({ pid }) => pid !== process.pid),
    own.map(({ pid }) => pid),
  );
  const targets = table.filter(({ pid }) => below.has(pid));
  const left = await signalAndWait(targets, force ? ['SIGKILL'] : ['SIGTERM', 'SIGCONT'], GRACE_MS);
  if (!left.some((info) => own.some(({ pid }) => pid === info.pid))) return;
  throw new AdvisedError(
    'INVALID_OPERATION',
    `${agent.adapter.label} (pid ${agent.pid}) has not ended after ${GRACE_MS / 1000} s.`,
    force
      ? { command: 'It may be stuck on a disk or a mount.' }
      : {
          command: `End it with "muster agent kill ${agent.id} --force".`,
          window: 'Quit it in its own terminal.',
        },
  );
}
