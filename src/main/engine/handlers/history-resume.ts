import { existsSync } from 'node:fs';
import { contract, type ParsedInput } from '../../../shared/contract.ts';
import { AdvisedError, MusterError } from '../../../shared/errors.ts';
import type { PastConversation } from '../../../shared/history.ts';
import type { Session } from '../../../shared/session.ts';
import { oneLine } from '../../agents/text.ts';
import { requireTool } from '../../agents/tools.ts';
import { setupFor } from '../../history/data-folders.ts';
import { ownerFinder } from '../../history/owners.ts';
import { discoverAgents } from '../../outside/discover.ts';
import { isLive } from '../../registry/records.ts';
import { freeTitle } from '../../sessions/new-session.ts';
import { Serial } from '../../system/serial.ts';
import type { EngineParts, RequestContext } from './handler.ts';
import { sessionChanges } from './session-changes.ts';

const TITLE_LENGTH = 40;

type Input = ParsedInput<'history.resume'>;

/** So that two requests for one conversation make one session. */
const resumes = new Serial();

/** Two agents in one conversation would write into the same transcript. */
async function refuseIfOpenOutside(parts: EngineParts, { id, tool }: PastConversation): Promise<void> {
  const agent = (await discoverAgents(parts)).find(
    ({ adapter, conversation }) =>
      adapter.name === tool && (conversation.possible ?? [conversation.id]).includes(id),
  );
  if (!agent) return;
  const cause = `This conversation ${agent.conversation.id ? 'is' : 'may be'} open in agent ${agent.id}, which Muster did not start.`;
  throw new AdvisedError('AGENT_BUSY', cause, {
    command: `Take it over with "muster agent adopt ${agent.id}", or pass --fork.`,
    window: 'Adopt it under Outside Muster, or fork the conversation.',
  });
}

async function addSession(
  parts: EngineParts,
  conversation: PastConversation,
  { fork, path, callerEnv }: Input,
  request: RequestContext,
): Promise<Session> {
  const { id, tool, cwd, folder, title } = conversation;
  if (!path && !existsSync(cwd)) {
    throw new AdvisedError('FOLDER_GONE', `The conversation's folder, ${cwd}, no longer exists.`, {
      command: 'Name another with --path.',
    });
  }
  const adapter = requireTool(parts.config.current, tool);
  const setup = await setupFor(parts, adapter, conversation, path ?? cwd);
  if (!setup) {
    throw new MusterError(
      'INVALID_OPERATION',
      `The conversation is kept in ${folder}, and a session of ${adapter.label} would look elsewhere. ` +
        `Make the settings under [${tool}] in config.toml agree.`,
    );
  }
  const input = contract['session.add'].input.parse({
    ...setup,
    command: setup.command ?? tool,
    path: path ?? cwd,
    title: freeTitle(parts, `${oneLine(title, TITLE_LENGTH) || adapter.label}${fork ? ' fork' : ''}`),
    conversationId: id,
    forksConversation: fork,
    parent: null,
    callerEnv,
    start: true,
  });
  return sessionChanges(parts)['session.add'](input, request);
}

/** `profiles` begins with the one that was asked. */
export function resumeConversation(
  profiles: EngineParts[],
  conversation: PastConversation,
  input: Input,
  request: RequestContext,
): Promise<Session> {
  const parts = profiles[0] as EngineParts;
  const { fork, path, callerEnv } = input;
  return resumes.run(conversation.id, async () => {
    const owner = ownerFinder(profiles)(conversation);
    if (fork) {
      // A fork of a session keeps its settings.
      const parent = owner?.profile === parts && owner.session;
      return parent && parent.tool === conversation.tool && !path
        ? sessionChanges(parts)['session.fork']({ session: parent.id, callerEnv }, request)
        : addSession(parts, conversation, input, request);
    }
    if (owner && isLive(owner.session)) return owner.profile.view(owner.session.id);
    await refuseIfOpenOutside(parts, conversation);
    if (!owner) return addSession(parts, conversation, input, request);
    const start = { session: owner.session.id, fresh: false, callerEnv };
    return sessionChanges(owner.profile)['session.start'](start, request);
  });
}
