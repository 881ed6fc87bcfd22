import type { ParsedInput } from '../../shared/contract.ts';
import { AdvisedError, MusterError } from '../../shared/errors.ts';
import { withGroup } from '../registry/groups.ts';
import type { SessionRecord } from '../registry/records.ts';
import type { StartOptions } from '../sessions/lifecycle.ts';
import { freeTitle, newSession } from '../sessions/new-session.ts';
import type { Environment } from '../system/environment.ts';
import { stateOf } from './agent-view.ts';
import { chooseAgent, chooseConversation, transcriptOf } from './choose-agent.ts';
import { discoverAgents, type FoundAgent, type Workshop } from './discover.ts';
import { endAgent } from './end-agent.ts';

type Request = ParsedInput<'agent.adopt'>;

/** The variables that put the agent's data folder where it is. A restart needs them too. */
function folderVariables({ adapter, byHand }: FoundAgent): Environment {
  const env = byHand?.env ?? {};
  const folderOf = (variables: Environment): string | undefined => adapter.conversations?.folder(variables);
  return Object.fromEntries(
    Object.entries(env).filter(([name]) => {
      const { [name]: _, ...others } = env;
      return name !== 'HOME' && folderOf(others) !== folderOf(env);
    }),
  );
}

/** Looks at the agent as it is now, and refuses unless it can be ended and continued. */
async function inspect(
  workshop: Workshop,
  id: string,
  request: Request,
): Promise<{ agent: FoundAgent; conversationId: string }> {
  const agents = await discoverAgents(workshop);
  const agent = chooseAgent(agents, id);
  const conversationId = chooseConversation(agent, request.conversationId);
  if (!conversationId || !(await transcriptOf(agent, conversationId))) {
    throw new MusterError(
      'INVALID_OPERATION',
      `Agent ${id} has no conversation to continue yet. Adopt it after its first reply, or add a new session.`,
    );
  }
  const twin = agents.find(
    ({ id: other, conversation }) =>
      other !== id && (conversation.possible ?? [conversation.id]).includes(conversationId),
  );
  if (twin) {
    throw new AdvisedError(
      'INVALID_OPERATION',
      `Agent ${twin.id} ${twin.conversation.id ? 'is' : 'may be'} in the same conversation.`,
      {
        command: 'End one of the two first, with "muster agent kill".',
        window: 'End one of the two first.',
      },
    );
  }
  const state = await stateOf(workshop, agent);
  if (request.interrupt || state === 'idle' || state === 'finished') return { agent, conversationId };
  throw new MusterError(
    'AGENT_BUSY',
    `Agent ${id} ${state ? `is ${state}` : 'does not report whether it is idle'}, and adopting it ends any turn that is under way.`,
  );
}

function recordFor(
  workshop: Workshop,
  agent: FoundAgent,
  conversationId: string,
  request: Request,
): SessionRecord {
  const tool = agent.adapter.name;
  const earlier = workshop.registry.data.sessions.find(
    (session) => session.tool === tool && session.conversation?.id === conversationId,
  );
  if (earlier) return earlier;
  const { title, group } = request;
  const env = folderVariables(agent);
  const session = newSession(
    workshop,
    {
      path: agent.cwd,
      command: tool,
      title,
      group,
      env,
      conversationId,
      start: true,
      silent: false,
    },
    undefined,
  );
  return { ...session, title: title ?? freeTitle(workshop, session.title) };
}

/** Ends an agent that Muster did not start and resumes its conversation in a session. Resolves to that one's id. */
export async function adoptAgent(
  workshop: Workshop,
  id: string,
  request: Request,
  requestId: string | undefined,
): Promise<string> {
  const { registry, lifecycle } = workshop;
  const { agent, conversationId } = await inspect(workshop, id, request);
  const session = recordFor(workshop, agent, conversationId, request);
  // It keeps what its own shell had exported, such as a key or an activated venv.
  const { MUSTER_SESSION_ID: _, ...callerEnv } = agent.byHand?.env ?? {};
  const options: StartOptions = { requestId, callerEnv };

  // What could not be started again is not ended.
  const { launch } = await lifecycle.plan(session, options).catch((error: unknown) => {
    if (error instanceof MusterError && error.code === 'CONVERSATION_GONE') return { launch: undefined };
    throw error;
  });
  if (launch?.folder !== agent.folder) {
    throw new MusterError(
      'INVALID_OPERATION',
      `Agent ${id} keeps its conversations in ${agent.folder}, and a session of ${agent.adapter.label} would look elsewhere. ` +
        `Make the settings under [${agent.adapter.name}] in config.toml agree. It was left running.`,
    );
  }
  // Planning can take seconds, in which the agent may have got a prompt.
  await inspect(workshop, id, { ...request, conversationId });

  // Stored first, so that after a crash a session still holds the conversation.
  const isNew = !registry.session(session.id);
  if (isNew) {
    registry.change({
      groups: withGroup(registry.data.groups, session.group),
      sessions: [...registry.data.sessions, session],
    });
  }
  await lifecycle.exclusively(session.id, async (current) => {
    try {
      await registry.saved();
      await endAgent(workshop, agent, false);
    } catch (error) {
      if (isNew) registry.change({ sessions: registry.data.sessions.filter((one) => one.id !== session.id) });
      throw error;
    }
    if (!current.launch) await lifecycle.start(current, options);
  });
  return session.id;
}
