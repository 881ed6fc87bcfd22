import type { ConversationSummary } from '../agents/transcript/transcript.ts';

export interface Claimant {
  cwd: string;
  startedAt: number;
  /** The conversation that its files or its session name. */
  known?: string;
  /** The one that its arguments name. It may have left that since. */
  opened?: string;
}

export type Match = { id?: string; possible?: string[] };

/**
 * Tells which conversation each agent of one tool and data folder is in. Where nothing names it, it is the one
 * that was written in the agent's folder since the agent began, and only if that could be no other agent's.
 */
export function matchConversations(
  agents: Claimant[],
  written: ConversationSummary[],
  ofSessions: Set<string>,
): Match[] {
  const named = new Set([...ofSessions, ...agents.flatMap(({ known, opened }) => known ?? opened ?? [])]);
  const unnamed = agents.map(({ cwd, startedAt, known }) =>
    written
      .filter((one) => !known && one.cwd === cwd && one.updatedAt >= startedAt && !named.has(one.id))
      .map(({ id }) => id),
  );
  return agents.map(({ known, opened }, index) => {
    const own = unnamed[index] ?? [];
    if (known || own.length === 0) return { id: known ?? opened };
    const isShared = unnamed.some((others) => others !== own && others.some((id) => own.includes(id)));
    const possible = opened ? [opened, ...own] : own;
    return possible.length === 1 && !isShared ? { id: possible[0] } : { possible };
  });
}
