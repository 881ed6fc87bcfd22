import { realpath } from 'node:fs/promises';
import { MusterError } from '../../../shared/errors.ts';
import type { LiveAgent } from '../../../shared/live-agent.ts';
import { shell } from '../../agents/shell/shell.ts';
import { allTools } from '../../agents/tools.ts';
import { withOrigin } from '../../messaging/mailbox.ts';
import { adoptAgent } from '../../outside/adopt.ts';
import { agentView } from '../../outside/agent-view.ts';
import { checkoutOf } from '../../outside/checkout.ts';
import { chooseAgent } from '../../outside/choose-agent.ts';
import { discoverAgents, type FoundAgent } from '../../outside/discover.ts';
import { endAgent } from '../../outside/end-agent.ts';
import { notifyOutsideAgent } from '../../outside/notify.ts';
import { nextEntries } from '../../outside/watch.ts';
import { callerOf } from '../../sessions/caller.ts';
import { requireFolder } from '../../sessions/launch-plan.ts';
import { lineage } from '../../system/processes.ts';
import { Serial } from '../../system/serial.ts';
import { type EngineParts, type Handlers, messageIdOf, type Named, type RequestContext } from './handler.ts';

export function agentHandlers(parts: EngineParts): Handlers<Named<'agent'>> {
  const { config, registry, environment, view } = parts;
  const adoptions = new Serial();

  async function views(agents: FoundAgent[], { caller }: RequestContext): Promise<LiveAgent[]> {
    const callers = caller ? await lineage(caller.pid) : [];
    return Promise.all(agents.map((agent) => agentView(parts, agent, callers)));
  }

  async function find(name: string, request: RequestContext): Promise<[FoundAgent, LiveAgent]> {
    const agent = chooseAgent(await discoverAgents(parts), name);
    const [shown] = await views([agent], request);
    return [agent, shown as LiveAgent];
  }

  function refuseCaller({ id, isCaller }: LiveAgent): void {
    if (!isCaller) return;
    throw new MusterError(
      'NOT_ALLOWED',
      `Agent ${id} is running this command. Run it from another terminal.`,
    );
  }

  function requireRuntime(tool: string): void {
    const names = allTools(config.current).flatMap((one) => (one === shell ? [] : one.name));
    if (names.includes(tool)) return;
    throw new MusterError(
      'INVALID_INPUT',
      `There is no runtime "${tool}". Choose one of ${names.join(', ')}.`,
    );
  }

  return {
    'agent.list': async ({ tool, path, outside }, request) => {
      if (tool !== undefined) requireRuntime(tool);
      const folder = path && (await realpath(requireFolder(path))).replace(/\/?$/, '/');
      const agents = (await discoverAgents(parts, { outside })).filter(
        ({ adapter, cwd }) => adapter.name === (tool ?? adapter.name) && `${cwd}/`.startsWith(folder ?? ''),
      );
      return views(agents, request);
    },

    'agent.get': async ({ agent }, request) => (await find(agent, request))[1],

    'agent.checkout': async ({ path }) => (await checkoutOf(path, await environment.get())) ?? null,

    'agent.watch': (input) => nextEntries(parts, input),

    'agent.notify': async ({ agent: name, text }, request) => {
      const [agent, shown] = await find(name, request);
      const letter = {
        id: messageIdOf(request),
        kind: 'note',
        text,
        sender: await callerOf(parts, request.caller),
      } as const;
      if (agent.session) parts.messages.add(parts.mailbox.prepare(agent.session, letter));
      else await notifyOutsideAgent(agent, shown.conversationId, withOrigin(letter));
    },

    'agent.kill': async ({ agent: name, force }, request) => {
      const [agent, shown] = await find(name, request);
      refuseCaller(shown);
      await endAgent(parts, agent, force);
      return shown;
    },

    'agent.adopt': (input, request) =>
      adoptions.run('', async () => {
        const { requestId } = request;
        const earlier =
          requestId && registry.data.sessions.find(({ launch }) => launch?.requestId === requestId);
        if (earlier) return { session: view(earlier.id), wasManaged: false };
        const [agent, shown] = await find(input.agent, request);
        if (agent.session && !agent.byHand) return { session: view(agent.session.id), wasManaged: true };
        refuseCaller(shown);
        return { session: view(await adoptAgent(parts, agent.id, input, requestId)), wasManaged: false };
      }),
  };
}
