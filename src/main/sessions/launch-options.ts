import { resolve } from 'node:path';
import { DEFAULT_ACCOUNT } from '../../shared/account.ts';
import { isWithinGroup } from '../../shared/group.ts';
import type { Adapter } from '../agents/adapter.ts';
import { accountsOf } from '../config/accounts.ts';
import type { Config, LaunchOptions } from '../config/schema.ts';
import type { SessionRecord } from '../registry/records.ts';
import type { Environment } from '../system/environment.ts';
import { expandHome } from '../system/files.ts';
import { readEnvFile } from './env-file.ts';

/** The settings in force, and the profile that they are read for. */
export interface Scope {
  config: { current: Config };
  profile: string;
}

export type LaunchSubject = Pick<SessionRecord, 'tool' | 'group' | 'path'> & Partial<SessionRecord>;

/** The most specific choice of an account or a folder holds, and the account's own settings come with it. */
function withAccount(config: Config, tool: string, layers: LaunchOptions[]): LaunchOptions[] {
  const chooser = layers.findLastIndex((layer) => layer.account ?? layer.config_dir);
  const account = layers[chooser]?.account;
  const others = layers.map<LaunchOptions>((layer, index) => ({
    ...layer,
    account: undefined,
    config_dir: index === chooser && !account ? layer.config_dir : undefined,
  }));
  return account ? others.toSpliced(-1, 0, { ...accountsOf(config, tool).get(account), account }) : others;
}

/** The settings that bear on a session, the most general first: its tool's, profile's, groups', conductor's, account's, own. */
export function optionLayers(
  { config: { current: config }, profile }: Scope,
  session: LaunchSubject,
): LaunchOptions[] {
  const groups = Object.keys(config.groups)
    .filter((path) => isWithinGroup(session.group, path))
    .sort((a, b) => a.length - b.length);
  const { tool, command, wrapper, model, extraArgs, env, envFile, account } = session;
  const layers: (LaunchOptions | undefined)[] = [
    config.builtIn[tool] ?? config.tools[tool],
    config.profiles[profile]?.[tool],
    ...groups.map((path) => config.groups[path]?.byTool[tool]),
    config.conductors[session.conductor?.name ?? session.analystOf ?? '']?.byTool[tool],
    { command, wrapper, model, extra_args: extraArgs, env, env_file: envFile, account },
  ];
  const given = layers.filter((layer) => layer !== undefined);
  return withAccount(config, tool, given).map((layer) => ({
    ...layer,
    model: layer.model ?? layer.default_model,
  }));
}

/** The most specific value of a setting. */
export function optionOf<Key extends keyof LaunchOptions>(
  layers: LaunchOptions[],
  key: Key,
): LaunchOptions[Key] {
  return layers.findLast((layer) => layer[key] !== undefined)?.[key];
}

/** The account that it runs under, or would be started under, if one was chosen. */
export function accountOf(scope: Scope, session: SessionRecord): string | undefined {
  return session.launch ? session.launch.account : optionOf(optionLayers(scope, session), 'account');
}

/** A key that the user's shell exports must not be used, and billed, in place of the account that was chosen. */
export function withoutOutrankingKeys(
  base: Environment,
  layers: LaunchOptions[],
  adapter: Adapter,
  cwd: string,
): Environment {
  const account = optionOf(layers, 'account');
  if (!account || account === DEFAULT_ACCOUNT || !adapter.conversations) return base;
  const env = withConfiguredVariables(base, layers, adapter, cwd);
  const outranking = adapter.outranksSignIn?.(adapter.conversations.folder(env), env) ?? [];
  return Object.fromEntries(Object.entries(base).filter(([name]) => !outranking.includes(name)));
}

export function withConfiguredVariables(
  base: Environment,
  layers: LaunchOptions[],
  adapter: Adapter,
  cwd: string,
): Environment {
  const folderVariable = adapter.conversations?.folderVariable;
  return layers.reduce<Environment>(
    (env, layer) => ({
      ...env,
      ...(layer.env_file && readEnvFile(resolve(cwd, expandHome(layer.env_file)))),
      ...layer.env,
      ...(layer.config_dir &&
        folderVariable && { [folderVariable]: resolve(cwd, expandHome(layer.config_dir)) }),
    }),
    base,
  );
}
