import { homedir } from 'node:os';
import type { Tool } from '../../shared/workspace.ts';
import { allTools } from '../agents/tools.ts';
import { optionLayers, optionOf } from './launch-options.ts';
import { locateProgram } from './launch-plan.ts';
import type { Services } from './services.ts';

/** Every tool, and where its program is. */
export async function listTools({ config, environment }: Services): Promise<Tool[]> {
  const login = await environment.get();
  return allTools(config.current).map((adapter) => {
    const { name, label, takesTask, assertsDone, installHint } = adapter;
    const layers = optionLayers(config.current, { tool: name, group: '', path: homedir() });
    const env = { ...login, ...optionOf(layers, 'env') };
    const line = optionOf(layers, 'command') ?? adapter.command(env);
    const program = locateProgram(line, env, homedir());
    // Where only a shell or the session's folder can tell, the tool is offered.
    const executable = !program || program.name.startsWith('.') ? line : program.path;
    return { name, label, takesTask, assertsDone, installHint, executable };
  });
}
