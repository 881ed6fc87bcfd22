import type { Call } from '../../../shared/contract.ts';
import { messageOf, MusterError } from '../../../shared/errors.ts';
import type { LiveAgent } from '../../../shared/live-agent.ts';
import { count } from '../../../shared/numbers.ts';
import { plainLines } from '../../output/text.ts';
import { type Report, verb } from '../../verb.ts';
import { confirm } from '../../confirm.ts';
import { agentJson, agentName, agentTable } from './describe.ts';
import { agentArgument, compactFlag, filterFlags, listAgents } from './inputs.ts';

interface Ending {
  agent: LiveAgent;
  error?: string;
}

/** One that has exited since it was listed counts as ended. */
function endListed(call: Call, agent: LiveAgent, force: boolean | undefined): Promise<Ending> {
  return call('agent.kill', { agent: agent.id, force }).then(
    () => ({ agent }),
    (error: unknown) =>
      error instanceof MusterError && error.code === 'NOT_FOUND'
        ? { agent }
        : { agent, error: messageOf(error) },
  );
}

function followUps({ agent, error }: Ending): string[] {
  if (error) return [`muster agent kill ${agent.id} --force`];
  return agent.session && !agent.canAdopt ? [`muster session start ${agent.session.id}`] : [];
}

function report(endings: Ending[], spared: LiveAgent[], compact: boolean | undefined): Report {
  const failures = endings.filter(({ error }) => error);
  const line = ({ agent, error }: Ending): string =>
    compact ? `${agent.id} ${error ? 'failed' : 'ended'}` : plainLines(error ?? `Ended ${agentName(agent)}.`);
  const sparedLine = (agent: LiveAgent): string =>
    compact ? `${agent.id} spared` : `Spared ${agentName(agent)}, which runs this command.`;
  return {
    json: () => ({
      success: failures.length === 0,
      agents: endings.map(({ agent, error }) => ({ ...agentJson(agent), ended: !error, error })),
      spared: spared.map(agentJson),
      next_actions: [...endings.flatMap(followUps), 'muster agent find'],
    }),
    text: () =>
      [...endings.map(line), ...spared.map(sparedLine)].join('\n') ||
      (compact ? '' : 'No running agent was found.'),
    quiet: failures.map(line).join('\n'),
    failed: failures.length > 0,
  };
}

export const killAgent = verb({
  name: 'kill',
  summary: 'End an agent and the programs that it runs',
  details:
    'Its conversation stays on disk, and its session is kept. --all lists the agents and asks first, and spares the one that runs the command.',
  arguments: { agent: { ...agentArgument, optional: true } },
  flags: {
    force: { short: 'f', help: 'kill an outside agent at once, without letting it clean up' },
    all: { help: 'end every agent, or those that the filters select' },
    yes: { short: 'y', help: 'do not ask' },
    ...filterFlags,
    ...compactFlag,
  },
  examples: ['muster agent kill 1a2b', 'muster agent kill --all --outside --path ~/code/api'],
  async run(input, { call }) {
    const { agent: name, all, force, yes, compact } = input;
    const isFiltered = Object.keys(filterFlags).some((flag) => flag in input);
    if (name === undefined ? !all : all || isFiltered)
      throw new MusterError('INVALID_INPUT', 'Give either an agent, or --all with any filters.');
    if (name !== undefined)
      return report([{ agent: await call('agent.kill', { agent: name, force }) }], [], compact);

    const agents = await listAgents(call, input);
    const targets = agents.filter(({ isCaller }) => !isCaller);
    if (!yes && targets.length > 0)
      await confirm(`This ends ${count(targets.length, 'agent')}:\n${agentTable(targets)}`, 'Go ahead?');
    // By id, so that an agent that began after the list was shown is left alone.
    const endings = await Promise.all(targets.map((agent) => endListed(call, agent, force)));
    return report(
      endings,
      agents.filter(({ isCaller }) => isCaller),
      compact,
    );
  },
});
