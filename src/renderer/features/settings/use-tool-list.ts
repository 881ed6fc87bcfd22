import type { Tool } from '../../../shared/workspace.ts';
import { call } from '../../bridge.ts';
import { useConfiguredValue } from '../workspace/use-configured.ts';

const load = (): Promise<Tool[]> => call('tool.list', {});

/** The tools, looked for again after each change of the settings. Empty until the engine has answered. */
export function useToolList(): Tool[] {
  return useConfiguredValue(load) ?? [];
}

export function toolOptions(tools: Tool[]): [value: string, label: string][] {
  return tools.map(({ name, label, executable }) => [name, executable ? label : `${label} (not installed)`]);
}
