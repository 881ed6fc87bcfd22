import type { LiveAgent } from '../../shared/live-agent.ts';
import type { SessionState } from '../../shared/session.ts';
import type { Entry } from '../../shared/transcript.ts';
import { withoutDoneLines } from '../agents/sentinel.ts';
import type { Phase } from '../agents/signals.ts';
import { oneLine } from '../agents/text.ts';
import { describeToolCall } from '../agents/tool-summary.ts';
import type { Services } from '../sessions/services.ts';
import { askMembers } from './agent-processes.ts';
import { transcriptOf } from './choose-agent.ts';
import type { FoundAgent } from './discover.ts';

const STATE_OF_PHASE: Record<Phase, SessionState> = { idle: 'idle', busy: 'working', waiting: 'blocked' };

function describe(entry: Entry): string | undefined {
  if (entry.kind === 'tool-call') return describeToolCall(entry.tool, entry.input);
  if (entry.kind === 'interrupted') return 'Interrupted';
  if (entry.kind === 'user') return oneLine(`You: ${entry.text}`);
  return entry.kind === 'assistant' || entry.kind === 'error'
    ? oneLine(withoutDoneLines(entry.text))
    : undefined;
}

async function lastActivity(agent: FoundAgent): Promise<{ at?: number; text?: string }> {
  let at: number | undefined;
  for await (const entry of (await transcriptOf(agent, agent.conversation.id))?.newestFirst() ?? []) {
    at ??= entry.at;
    const text = describe(entry);
    if (text) return { at, text };
  }
  return { at };
}

/** An outside agent has a state only if it reports one: a transcript cannot tell a pause from a turn's end. */
export async function stateOf({ statuses }: Services, agent: FoundAgent): Promise<SessionState | undefined> {
  const { session, adapter, byHand, folder = '' } = agent;
  if (session) return statuses.get(session.id)?.state;
  const phase = await askMembers(byHand?.members ?? [], ({ pid }) => adapter.phaseOf?.({ pid, folder }));
  return phase && STATE_OF_PHASE[phase];
}

/** `callers` are the requesting process and its ancestors. */
export async function agentView(
  services: Services,
  agent: FoundAgent,
  callers: number[],
): Promise<LiveAgent> {
  const { id, adapter, pid, startedAt, cwd, conversation, session, byHand } = agent;
  // A transcript that cannot be read must not hide its agent, or the others.
  const last = await lastActivity(agent).catch(() => undefined);
  const status = session && services.statuses.get(session.id);
  return {
    id,
    tool: adapter.name,
    label: adapter.label,
    pid,
    startedAt,
    path: cwd,
    lastActiveAt: Math.max(last?.at ?? status?.since ?? 0, agent.writtenAt ?? 0, startedAt),
    activity: last?.text ?? status?.preview,
    state: await stateOf(services, agent),
    conversationId: conversation.id,
    possibleConversations: conversation.possible,
    session: session && { id: session.id, title: session.title },
    isCaller: callers.includes(pid),
    canWatch: !!adapter.conversations,
    canAdopt: !!byHand,
  };
}
