import { homedir } from 'node:os';
import { dirname } from 'node:path';
import type { PastConversation } from '../../shared/history.ts';
import type { Adapter } from '../agents/adapter.ts';
import { inspectCommand } from '../agents/command-line.ts';
import { AGENTS } from '../agents/tools.ts';
import { accountsOf } from '../config/accounts.ts';
import type { SessionRecord } from '../registry/records.ts';
import { runningTool } from '../sessions/guest.ts';
import { optionLayers, optionOf, withConfiguredVariables } from '../sessions/launch-options.ts';
import type { Services } from '../sessions/services.ts';
import type { Environment } from '../system/environment.ts';
import type { DataFolder } from './protocol.ts';

/** The choices that can move a session's data folder. */
type Setup = Partial<Pick<SessionRecord, 'group' | 'account' | 'command' | 'extraArgs' | 'env' | 'envFile'>>;

/** Where a session would keep its conversations. Undefined if its settings are broken, which its start reports. */
function folderOf(
  services: Services,
  login: Environment,
  adapter: Adapter,
  cwd: string,
  setup: Setup,
): string | undefined {
  try {
    const layers = optionLayers(services, { group: '', ...setup, tool: adapter.name, path: cwd });
    const env = withConfiguredVariables(login, layers, adapter, cwd);
    const words = inspectCommand(optionOf(layers, 'command') ?? '', env).words?.slice(1) ?? [];
    const userArgs = [...words, ...layers.flatMap((layer) => layer.extra_args ?? [])];
    return adapter.conversations?.folder(env, { userArgs, cwd });
  } catch {
    return undefined;
  }
}

function configuredSetups({ config: { current } }: Services, tool: string): Setup[] {
  const groups = Object.keys(current.groups).filter((group) => current.groups[group]?.byTool[tool]);
  return [
    {},
    ...[...accountsOf(current, tool).keys()].map((account) => ({ account })),
    ...groups.map((group) => ({ group })),
  ];
}

/** The agents' own folders under the login environment, those that config.toml names, and those of sessions. */
export async function knownFolders(profiles: Services[]): Promise<DataFolder[]> {
  const login = (await profiles[0]?.environment.get()) ?? {};
  return AGENTS.flatMap((adapter) => {
    const tool = adapter.name;
    const folders = profiles.flatMap((services) => [
      ...configuredSetups(services, tool).map((setup) =>
        folderOf(services, login, adapter, homedir(), setup),
      ),
      ...services.registry.data.sessions.flatMap((session) =>
        runningTool(session) === tool ? [session.conversation?.folder, session.launch?.folder] : [],
      ),
    ]);
    const named = new Set([adapter.conversations?.folder(login), ...folders]);
    return [...named].flatMap((folder) => (folder ? { tool, folder } : []));
  });
}

/** The plainest settings under which a new session finds a conversation, now and at each later start. */
export async function setupFor(
  services: Services,
  adapter: Adapter,
  { folder }: PastConversation,
  cwd: string,
): Promise<Setup | undefined> {
  const login = await services.environment.get();
  const ofSessions = services.registry.data.sessions
    .filter(({ tool, conversation }) => tool === adapter.name && conversation?.folder === folder)
    .map(({ account, command, extraArgs, env, envFile }) => ({ account, command, extraArgs, env, envFile }));
  const variable = adapter.conversations?.folderVariable;
  const byVariable = variable
    ? [folder, dirname(folder)].map((value) => ({ env: { [variable]: value } }))
    : [];
  return [...configuredSetups(services, adapter.name), ...ofSessions, ...byVariable].find(
    (setup) => folderOf(services, login, adapter, cwd, setup) === folder,
  );
}
