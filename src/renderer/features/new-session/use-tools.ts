import { useEffect, useState } from 'react';
import { messageOf } from '../../../shared/errors.ts';
import { onHost } from '../../../shared/host.ts';
import type { Tool } from '../../../shared/workspace.ts';
import { call } from '../../bridge.ts';

/** The tools: at once as the engine knows them, then with any that was just installed, then with versions. */
export function useTools(onError: (message: string) => void, host?: string): Tool[] | undefined {
  const [tools, setTools] = useState<Tool[]>();
  useEffect(() => {
    const on = host && onHost(host, '');
    let isCurrent = true;
    const show = (found: Tool[]): void => void (isCurrent && setTools(found));
    async function load(): Promise<void> {
      const known = await call('tool.list', { on });
      show(known);
      if (known.some(({ executable }) => !executable)) show(await call('tool.list', { on, rescan: true }));
      show(await call('tool.list', { on, versions: true }));
    }
    load().catch((failure: unknown) => isCurrent && onError(messageOf(failure)));
    return () => void (isCurrent = false);
  }, [onError, host]);
  return tools;
}

/** The preferred agent if it is installed, or else one that is. */
export function installedAgent(tools: Tool[] | undefined, preferred: string): string | undefined {
  const agents = tools?.filter(({ takesTask, executable }) => takesTask && executable) ?? [];
  const builtIn = agents.find(({ takesModel }) => takesModel);
  return (agents.find(({ name }) => name === preferred) ?? builtIn ?? agents[0])?.name;
}
