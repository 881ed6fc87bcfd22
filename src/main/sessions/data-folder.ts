import { inspectCommand } from '../agents/command-line.ts';
import { requireTool } from '../agents/tools.ts';
import type { Environment } from '../system/environment.ts';
import {
  type LaunchSubject,
  optionLayers,
  optionOf,
  type Scope,
  withConfiguredVariables,
} from './launch-options.ts';
import type { Services } from './services.ts';

/** The data folder that a session's agent would be started with. The agent need not be installed. */
export async function dataFolderOf(
  scope: Scope & Pick<Services, 'environment'>,
  session: LaunchSubject,
  callerEnv?: Environment,
): Promise<string> {
  const adapter = requireTool(scope.config.current, session.tool);
  const layers = optionLayers(scope, session);
  const env = withConfiguredVariables(await scope.environment.get(callerEnv), layers, adapter, session.path);
  const written = inspectCommand(optionOf(layers, 'command') ?? '', env).words?.slice(1) ?? [];
  const userArgs = [...written, ...layers.flatMap((layer) => layer.extra_args ?? [])];
  return adapter.conversations?.folder(env, { userArgs, cwd: session.path }) ?? '';
}
