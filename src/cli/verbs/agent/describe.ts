import type { LiveAgent } from '../../../shared/live-agent.ts';
import { timestamp } from '../../output/session-json.ts';
import { table } from '../../output/table.ts';
import { plain, shortPath } from '../../output/text.ts';

/** Commands that make sense to run next. */
export function nextActions(agent: LiveAgent): string[] {
  const { id, session, conversationId, possibleConversations, canWatch, canAdopt, isCaller } = agent;
  const choices = possibleConversations?.map((one) => ` --conversation ${one}`) ?? [''];
  const hasConversation = conversationId ?? possibleConversations;
  return [
    ...(canWatch ? choices.map((choice) => `agent watch ${id}${choice}`) : []),
    `agent branch ${id}`,
    ...(session ? [`session show ${session.id}`] : []),
    ...(canAdopt && hasConversation && !isCaller
      ? choices.map((choice) => `agent adopt ${id}${choice}`)
      : []),
    ...(isCaller ? [] : [`agent kill ${id}`]),
  ].map((command) => `muster ${command}`);
}

export function agentJson(agent: LiveAgent): Record<string, unknown> {
  return {
    id: agent.id,
    runtime: agent.tool,
    pid: agent.pid,
    started_at: timestamp(agent.startedAt),
    path: agent.path,
    last_activity_at: timestamp(agent.lastActiveAt),
    last_activity: agent.activity,
    state: agent.state,
    conversation_id: agent.conversationId,
    possible_conversations: agent.possibleConversations,
    managed: !agent.canAdopt,
    session_id: agent.session?.id,
    session_title: agent.session?.title,
    is_caller: agent.isCaller,
  };
}

const SECONDS_IN = { s: 1, m: 60, h: 3600, d: 86_400 };

function age(at: number): string {
  const seconds = Math.max((Date.now() - at) / 1000, 0);
  const [unit, size] = Object.entries(SECONDS_IN).findLast(([, length]) => seconds >= length) ?? ['s', 1];
  return `${Math.floor(seconds / size)}${unit}`;
}

export function agentTable(agents: LiveAgent[]): string {
  return table(
    agents.map((agent) => [
      agent.id,
      agent.tool,
      agent.session?.title ?? { text: 'outside', color: 'dim' },
      agent.state ?? '-',
      `${age(agent.startedAt)} ago`,
      shortPath(agent.path),
      `${age(agent.lastActiveAt)} ago${agent.activity ? `: ${agent.activity}` : ''}`,
    ]),
    {
      header: ['ID', 'RUNTIME', 'SESSION', 'STATE', 'STARTED', 'FOLDER', 'LAST ACTIVITY'],
      shrinkable: [2, 5, 6],
    },
  );
}

export function agentLine({ id, tool, lastActiveAt, path }: LiveAgent): string {
  return plain(`${id} ${tool} ${age(lastActiveAt)} ${shortPath(path)}`);
}

/** Such as "Codex 1a2b3c4d in ~/api". */
export function agentName({ label, id, path }: LiveAgent): string {
  return plain(`${label} ${id} in ${shortPath(path)}`);
}
