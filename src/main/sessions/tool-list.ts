import { execFile } from 'node:child_process';
import { statSync } from 'node:fs';
import { homedir } from 'node:os';
import type { Tool } from '../../shared/workspace.ts';
import { AGENTS, allTools } from '../agents/tools.ts';
import type { Environment } from '../system/environment.ts';
import { optionLayers, optionOf } from './launch-options.ts';
import { locateProgram } from './launch-plan.ts';
import type { Services } from './services.ts';

const VERSION_TIMEOUT_MS = 15_000;

/** Some agents take seconds to say their version, so each build is asked once. */
const versions = new Map<string, Promise<string | undefined>>();

function versionOf(executable: string, env: Environment): Promise<string | undefined> {
  const build = `${executable} ${statSync(executable, { throwIfNoEntry: false })?.ctimeMs}`;
  const options = { env, cwd: homedir(), timeout: VERSION_TIMEOUT_MS, killSignal: 'SIGKILL' } as const;
  const version =
    versions.get(build) ??
    new Promise<string | undefined>((resolve) => {
      const child = execFile(executable, ['--version'], options, (error, stdout) => {
        if (error) versions.delete(build);
        resolve(/\d+\.\d+\.\d+[\w.-]*/.exec(stdout)?.[0]);
      });
      child.stdin?.end();
    });
  versions.set(build, version);
  return version;
}

/** Every tool, where its program is and, if asked, each agent's version. */
export async function listTools(
  { config, profile, environment }: Services,
  wanted: { versions: boolean },
): Promise<Tool[]> {
  const login = await environment.get();
  return Promise.all(
    allTools(config.current).map(async (adapter) => {
      const { name, label, takesTask, assertsDone, installHint } = adapter;
      const layers = optionLayers({ config, profile }, { tool: name, group: '', path: homedir() });
      const env = { ...login, ...optionOf(layers, 'env') };
      const line = optionOf(layers, 'command') ?? adapter.command(env);
      const program = locateProgram(line, env, homedir());
      // Where only a shell or the session's folder can tell, the tool is offered.
      const executable = !program || program.name.startsWith('.') ? line : program.path;
      // In a longer command line, the first word may be a launcher such as npx.
      const isAskable =
        wanted.versions && AGENTS.includes(adapter) && program?.path && adapter.isProcess?.([program.path]);
      const version = isAskable && program.path ? await versionOf(program.path, env) : undefined;
      return {
        name,
        label,
        takesTask,
        takesModel: !!adapter.conversations,
        assertsDone,
        installHint,
        executable,
        version,
      };
    }),
  );
}
