import { existsSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { HookFolder } from '../../shared/contract.ts';
import type { Adapter } from '../agents/adapter.ts';
import { AGENTS } from '../agents/tools.ts';
import { accountsOf } from '../config/accounts.ts';
import type { Environment } from '../system/environment.ts';
import { installFile } from '../system/files.ts';
import { type LaunchSubject, optionLayers, withConfiguredVariables } from './launch-options.ts';
import type { Services } from './services.ts';

/** Puts an adapter's hooks in the agent's data folder. Files that are already right are not touched. */
export function installHookFolder({ log }: Services, { installedHooks }: Adapter, folder: string): void {
  if (!installedHooks) return;
  try {
    for (const [name, content] of Object.entries(installedHooks.files))
      installFile(join(folder, installedHooks.path, name), content);
  } catch (err) {
    log.warn({ err, folder }, 'could not install hooks, so the session runs without them');
  }
}

/** Every data folder of the agent that the login shell, the settings or a session leads to. */
function dataFolders(
  { config, profile, registry }: Services,
  adapter: Adapter,
  login: Environment,
): Set<string> {
  const sessions = registry.data.sessions.filter(({ tool }) => tool === adapter.name);
  const groups = ['', ...Object.keys(config.current.groups)];
  const configured = (subject: LaunchSubject): Environment[] => {
    try {
      return [
        withConfiguredVariables(login, optionLayers({ config, profile }, subject), adapter, subject.path),
      ];
    } catch {
      // Nothing starts with a missing or faulty env file, and starting says so.
      return [];
    }
  };
  const base = { tool: adapter.name, group: '', path: homedir() };
  const subjects = [
    ...groups.map((group) => ({ ...base, group })),
    ...[...accountsOf(config.current, adapter.name).keys()].map((account) => ({ ...base, account })),
    ...sessions,
  ];
  const folders = [
    ...[login, ...subjects.flatMap(configured)].map((env) => adapter.conversations?.folder(env)),
    ...sessions.flatMap(({ launch, conversation }) => [launch?.folder, conversation?.folder]),
  ];
  return new Set(folders.filter((folder) => folder !== undefined));
}

export async function listHookFolders(services: Services): Promise<HookFolder[]> {
  const login = await services.environment.get();
  return AGENTS.flatMap((adapter) => {
    const { name: tool, installedHooks } = adapter;
    if (!installedHooks) return [];
    return [...dataFolders(services, adapter, login)]
      .map((folder) => ({ tool, path: join(folder, installedHooks.path) }))
      .filter(({ path }) => existsSync(path));
  });
}

export async function removeHookFolders(services: Services): Promise<HookFolder[]> {
  const folders = await listHookFolders(services);
  for (const { path } of folders) rmSync(path, { recursive: true, force: true });
  return folders;
}
