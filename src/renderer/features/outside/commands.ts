import { CircleStop, LogIn } from 'lucide-react';
import type { LiveAgent } from '../../../shared/live-agent.ts';
import { call } from '../../bridge.ts';
import type { Command } from '../commands/command.ts';
import { showSession } from '../layout/store.ts';
import { openOverlay } from '../overlays/store.ts';
import { attempt } from '../overlays/toast-store.ts';
import { shortPath } from '../workspace/store.ts';
import { useOutside, whilePending } from './store.ts';

function onAgent(act: (agent: LiveAgent) => void): Command['action'] {
  return ({ agentId }) => {
    const { agents, pending } = useOutside.getState();
    const agent = agents.find(({ id }) => id === agentId);
    return agent && !pending[agent.id] ? () => act(agent) : undefined;
  };
}

const nameOf = ({ label, path }: LiveAgent): string => `${label} in ${shortPath(path)}`;

function adopt(agent: LiveAgent): void {
  // Agreeing to adopt an idle agent is no leave to cut short a turn that it begins meanwhile.
  const interrupt = agent.state !== 'idle';
  const loss = interrupt ? 'A turn that is under way ends, and text' : 'Text';
  const run = async (): Promise<void> =>
    showSession((await call('agent.adopt', { agent: agent.id, interrupt })).session.id);
  openOverlay({
    kind: 'confirm',
    title: 'Continue this agent in Muster?',
    text: `${nameOf(agent)} will be ended where it runs now, and its conversation resumed in a session. ${loss} that was typed there and not sent is lost.`,
    action: 'Adopt',
    variant: 'primary',
    onConfirm: () => attempt(whilePending(agent.id, 'Adopting…', run())),
  });
}

function end(agent: LiveAgent): void {
  openOverlay({
    kind: 'confirm',
    title: 'End this agent?',
    text: `${nameOf(agent)} (pid ${agent.pid}) will be ended, with the programs that it runs. Its conversation stays on disk.`,
    action: 'End agent',
    onConfirm: () => attempt(whilePending(agent.id, 'Ending…', call('agent.kill', { agent: agent.id }))),
  });
}

export const outsideCommands = [
  {
    id: 'agent.adopt',
    label: 'Adopt…',
    icon: LogIn,
    menu: 'Session',
    unlisted: true,
    action: onAgent(adopt),
  },
  {
    id: 'agent.end',
    label: 'End…',
    icon: CircleStop,
    menu: 'Session',
    unlisted: true,
    danger: true,
    action: onAgent(end),
  },
] as const satisfies Command[];
