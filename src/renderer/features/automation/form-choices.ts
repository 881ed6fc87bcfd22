import type { Tool } from '../../../shared/workspace.ts';
import { call } from '../../bridge.ts';
import type { Option } from '../../ui/form.tsx';
import { useLoaded } from '../../ui/use-loaded.ts';
import { installedAgent } from '../new-session/use-tools.ts';
import { useToolList } from '../settings/use-tool-list.ts';
import { useWorkspace } from '../workspace/store.ts';
import { useLive } from './use-live.ts';

const loadPeers = () => call('peer.list', { all: true });
const loadConductors = () => call('conductor.list', {});

/** The installed agents that take a task, and the one that a form begins with. */
export function useAgents(): { agents: Tool[]; options: Option[]; usual: string } {
  const agents = useToolList().filter(({ takesTask, executable }) => takesTask && executable);
  const defaultTool = useWorkspace(({ settings }) => settings.defaultTool);
  return {
    agents,
    options: agents.map(({ name, label }) => [name, label]),
    usual: installedAgent(agents, defaultTool) ?? defaultTool,
  };
}

/** The sessions that can be given work. */
export function usePeerOptions(): Option[] {
  return useLoaded(loadPeers).value?.peers.map(({ id, title }) => [id, title]) ?? [];
}

export function useConductorNames(): string[] {
  return useLive(loadConductors).value?.map(({ name }) => name) ?? [];
}
