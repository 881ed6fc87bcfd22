import { ChevronDown, ChevronRight, SquareTerminal } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import type { LiveAgent } from '../../../shared/live-agent.ts';
import { CommandButton } from '../commands/command-button.tsx';
import { openMenu } from '../commands/run.ts';
import { Age } from '../sessions/age.tsx';
import { StateIcon } from '../sessions/state-icon.tsx';
import { shortPath } from '../workspace/store.ts';
import { followOutsideAgents, useOutside } from './store.ts';

function AgentRow({ agent }: { agent: LiveAgent }): ReactNode {
  const pending = useOutside((state) => state.pending[agent.id]);
  const target = { agentId: agent.id };
  const folder = shortPath(agent.path);
  const line = pending ?? agent.activity ?? folder;
  return (
    <li
      aria-label={`${agent.label} in ${folder}`}
      data-agent-id={agent.id}
      title={`${agent.label} in ${folder}\nid ${agent.id}, pid ${agent.pid}`}
      className="group grid h-[45px] grid-cols-[auto_minmax(0,1fr)_auto] content-center items-center gap-x-2 rounded-md pr-2 pl-5 hover:bg-hover"
      onContextMenu={(event) => openMenu(event, 'agent', target)}
    >
      {agent.state ? <StateIcon state={agent.state} /> : <SquareTerminal className="text-faint" />}
      <div className="flex items-baseline gap-1.5">
        <span className="truncate">{folder.split('/').at(-1) || folder}</span>
        <span className="shrink-0 text-xs text-faint">{agent.tool}</span>
      </div>
      <div className="flex h-5 items-center">
        <span className="text-xs text-faint tabular-nums group-hover:hidden group-has-focus-visible:hidden">
          <Age since={agent.lastActiveAt} />
        </span>
        <span className="flex w-0 opacity-0 group-hover:-mr-1.5 group-hover:w-auto group-hover:opacity-100 group-has-focus-visible:w-auto group-has-focus-visible:opacity-100 pointer-events-none group-hover:pointer-events-auto">
          <CommandButton id="agent.adopt" target={target} />
          <CommandButton id="agent.end" target={target} />
        </span>
      </div>
      <span className="col-span-2 col-start-2 truncate text-sm text-faint">{line}</span>
    </li>
  );
}

/** The agents that run in no session. It takes no room while there are none. */
export function OutsideSection(): ReactNode {
  const { agents, open } = useOutside();
  useEffect(followOutsideAgents, []);
  if (agents.length === 0) return null;
  const Chevron = open ? ChevronDown : ChevronRight;
  return (
    <section aria-label="Outside Muster" className="flex max-h-[35%] shrink-0 flex-col border-t py-1">
      <button
        type="button"
        aria-expanded={open}
        className="mx-1.5 flex h-[29px] shrink-0 items-center gap-1.5 rounded-md px-2 text-sm font-medium text-muted hover:bg-hover"
        onClick={() => useOutside.setState({ open: !open })}
      >
        <Chevron className="text-faint" />
        Outside Muster
        <span className="text-xs font-normal text-faint tabular-nums">{agents.length}</span>
      </button>
      {open && (
        <ul className="overflow-x-hidden overflow-y-auto px-1.5">
          {agents.map((agent) => (
            <AgentRow key={agent.id} agent={agent} />
          ))}
        </ul>
      )}
    </section>
  );
}
