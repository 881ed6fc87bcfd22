import { useEffect, useState } from 'react';
import { messageOf } from '../../../shared/errors.ts';
import type { Tool } from '../../../shared/workspace.ts';
import { call } from '../../bridge.ts';

/** The tools: at once as the engine knows them, then with any that was just installed, then with versions. */
export function useTools(onError: (message: string) => void): Tool[] | undefined {
  const [tools, setTools] = useState<Tool[]>();
  useEffect(() => {
    async function load(): Promise<void> {
      const known = await call('tool.list', {});
      setTools(known);
      if (known.some(({ executable }) => !executable)) setTools(await call('tool.list', { rescan: true }));
      setTools(await call('tool.list', { versions: true }));
    }
    load().catch((failure: unknown) => onError(messageOf(failure)));
  }, [onError]);
  return tools;
}

/** The preferred agent if it is installed, or else one that is. */
export function installedAgent(tools: Tool[] | undefined, preferred: string): string | undefined {
  const agents = tools?.filter(({ takesTask, executable }) => takesTask && executable) ?? [];
  const builtIn = agents.find(({ takesModel }) => takesModel);
  return (agents.find(({ name }) => name === preferred) ?? builtIn ?? agents[0])?.name;
}
