import { resolve } from 'node:path';
import { parseEnv } from 'node:util';
import { MusterError } from '../../shared/errors.ts';
import { isWithinGroup } from '../../shared/group.ts';
import type { Adapter } from '../agents/adapter.ts';
import { accountsOf } from '../config/accounts.ts';
import type { Config, LaunchOptions } from '../config/schema.ts';
import type { SessionRecord } from '../registry/records.ts';
import type { Environment } from '../system/environment.ts';
import { expandHome, readTextFile } from '../system/files.ts';
import type { Services } from './services.ts';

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

/** The settings that bear on a session, the most general first: its tool's, profile's, groups', account's, own. */
export function optionLayers(
  { config: { current: config }, profile }: Pick<Services, 'config' | 'profile'>,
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

function readEnvFile(path: string): Environment {
  const refuse = (cause: string): MusterError =>
    new MusterError('INVALID_INPUT', `The env file ${path} ${cause}.`);
  const text = readTextFile(path)?.replace(/\r\n?/g, '\n');
  if (text === undefined) throw refuse('does not exist. Create it, or drop the env_file setting');
  if (text.includes('\0')) throw refuse('is not UTF-8 text. Save it as UTF-8');
  const expansion = /^\s*(?:export\s+)?(\w+)\s*=\s*(?!['\s]).*?(\$\{\w|\$\(|["=:/]?\$[A-Z_]{2,}\b)/m.exec(
    text.replace(/\s#.*/g, ''),
  );
  if (expansion) {
    throw refuse(
      `sets ${expansion[1]} with "$", which is not expanded there. Write the value out, or put it in single quotes`,
    );
  }
  return parseEnv(text) as Environment;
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
