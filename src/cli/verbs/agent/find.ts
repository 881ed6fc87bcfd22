import { verb } from '../../verb.ts';
import { agentJson, agentLine, agentTable, nextActions } from './describe.ts';
import { compactFlag, filterFlags, listAgents } from './inputs.ts';

export const findAgents = verb({
  name: 'find',
  aliases: ['list', 'ls'],
  summary: 'List running agents, whoever started them',
  flags: { ...filterFlags, ...compactFlag },
  quiet: 'the ids',
  examples: ['muster agent find', 'muster agent find --runtime codex --since 1h -c'],
  async run(input, { call }) {
    const agents = await listAgents(call, input);
    const [latest] = agents.toSorted((a, b) => b.lastActiveAt - a.lastActiveAt);
    const whole = (): string => (latest ? agentTable(agents) : 'No running agent was found.');
    return {
      json: () => ({
        success: true,
        agents: agents.map((agent) => ({ ...agentJson(agent), next_actions: nextActions(agent) })),
        next_actions: latest ? nextActions(latest) : ['muster list'],
      }),
      text: () => (input.compact ? agents.map(agentLine).join('\n') : whole()),
      quiet: agents.map(({ id }) => id).join('\n'),
    };
  },
});
