import { AdvisedError, MusterError } from '../../shared/errors.ts';
import type { Transcript } from '../agents/transcript/transcript.ts';
import type { FoundAgent } from './discover.ts';

const MIN_PREFIX = 3;

/** Finds the one agent that a user named: by its id, its session's id or title, or the start of its id. */
export function chooseAgent(agents: FoundAgent[], name: string): FoundAgent {
  const rules: ((agent: FoundAgent) => boolean)[] = [
    ({ id, session }) => id === name || session?.id === name,
    ({ session }) => session?.title === name,
    ({ id }) => name.length >= MIN_PREFIX && id.startsWith(name),
  ];
  const [match, ...others] = rules.map((rule) => agents.filter(rule)).find(({ length }) => length) ?? [];
  if (!match) {
    throw new AdvisedError('NOT_FOUND', `No running agent matches "${name}".`, {
      command: 'See "muster agent find" for ids.',
      window: 'It may have ended.',
    });
  }
  if (others.length === 0) return match;
  const listed = [match, ...others].map(({ id, adapter, cwd }) => `\n  ${id}  ${adapter.name}  ${cwd}`);
  throw new MusterError(
    'AMBIGUOUS',
    `"${name}" matches ${listed.length} agents. Use an id:${listed.join('')}`,
  );
}

/** The agent's conversation, or the user's choice among those that it may be in. Undefined before it has one. */
export function chooseConversation(agent: FoundAgent, chosen: string | undefined): string | undefined {
  const { id, possible = id ? [id] : [] } = agent.conversation;
  if (chosen === undefined ? id || possible.length === 0 : possible.includes(chosen)) return chosen ?? id;
  const cause =
    chosen === undefined
      ? `${agent.adapter.label} does not tell which conversation agent ${agent.id} is in`
      : `Agent ${agent.id} is not in the conversation ${chosen}`;
  const listed = possible.map((one) => `\n  ${one}`).join('');
  const code = chosen === undefined ? 'AMBIGUOUS' : 'INVALID_INPUT';
  if (!listed) throw new MusterError(code, `${cause}: it has none yet.`);
  throw new AdvisedError(code, `${cause}.`, {
    command: `Give "muster agent adopt" or "watch" one of these with --conversation:${listed}`,
    window: 'End it, start a session in its folder, and resume the conversation there.',
  });
}

export async function transcriptOf(
  { adapter, folder }: FoundAgent,
  id: string | undefined,
): Promise<Transcript | undefined> {
  return id && folder ? adapter.conversations?.open({ id, folder }) : undefined;
}
