import { useEffect, useState } from 'react';
import type { Tool } from '../../../shared/workspace.ts';
import { call } from '../../bridge.ts';
import { attempt } from '../overlays/toast-store.ts';
import { useWorkspace } from '../workspace/store.ts';

/** The tools, looked for again after each change of the settings. Empty until the engine has answered. */
export function useToolList(): Tool[] {
  const [tools, setTools] = useState<Tool[]>([]);
  useEffect(() => {
    const load = (): void => attempt(call('tool.list', {}).then(setTools));
    load();
    return useWorkspace.subscribe((now, before) => now.settings === before.settings || load());
  }, []);
  return tools;
}

export function toolOptions(tools: Tool[]): [value: string, label: string][] {
  return tools.map(({ name, label, executable }) => [name, executable ? label : `${label} (not installed)`]);
}
