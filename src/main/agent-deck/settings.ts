import { existsSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { stringify } from 'smol-toml';
import {
  type ConfigEdit,
  type ConfigKey,
  type ConfigTable,
  type ConfigValue,
  dottedKey,
  isTable,
  valueAt,
  withEdit,
} from '../../shared/config.ts';
import { messageOf } from '../../shared/errors.ts';
import { AGENTS, BUILT_IN_TOOLS } from '../agents/tools.ts';
import type { ConfigFile } from '../config/config-file.ts';
import type { Config } from '../config/schema.ts';
import { isUsableName } from '../extensions/mcp/catalogue.ts';
import { readEnvFile } from '../sessions/env-file.ts';
import type { Environment } from '../system/environment.ts';
import { expandHome } from '../system/files.ts';
import type { Ledger } from './ledger.ts';
import type { Remarks } from './remarks.ts';

const NO_SUCH_SETTING = 'Settings that Muster does not have.';
/** agent-deck's own sources of skills, and their names here. */
const SKILL_SOURCES: Record<string, string> = { pool: 'agent-deck', 'claude-global': 'claude' };
/** Each table in these is one thing, carried whole or not at all. */
const CATALOGUES = new Set(['tools', 'mcps', 'remotes']);
const PATH_KEYS = new Set(['config_dir', 'env_file', 'default_path']);
/** agent-deck has saved these as `false` where they were never set. Muster's default is on. */
const OFF_WHEN_UNSET = new Set(['worktree.default_enabled', 'notifications.desktop']);
/** Keys of a custom tool that become others, or that its sessions take up. */
const TRANSLATED = /^(dangerous_(mode|flag)|compatible_with|(busy|prompt)_patterns_extra)$/;

export interface Context {
  config: ConfigFile;
  env: Environment;
  ledger: Ledger;
  remarks: Remarks;
}

interface Setting {
  key: ConfigKey;
  value: ConfigValue;
}

const isBuiltIn = (name: unknown): boolean => BUILT_IN_TOOLS.some((tool) => tool.name === name);
const listAt = (table: ConfigTable, key: string): ConfigValue[] => [table[key] ?? []].flat();

/** agent-deck expands variables in its paths. */
export function deckPath(path: string, env: Environment): string {
  return path
    .replace(/^\$(HOME\b|\{HOME\})/, '~')
    .replace(
      /\$(?:(\w+)|\{(\w+)\})/g,
      (_, bare?: string, braced?: string) => env[bare ?? braced ?? ''] ?? '',
    );
}

function* settingsIn(table: ConfigTable, above: ConfigKey = []): Generator<Setting> {
  for (const [name, value] of Object.entries(table)) {
    const key = [...above, name];
    if (isTable(value) && !CATALOGUES.has(above.join())) yield* settingsIn(value, key);
    else if (value !== undefined) yield { key, value };
  }
}

/** Older releases saved every key, with the zero of its type for those that were not set. */
function isUnset({ key, value }: Setting): boolean {
  if (key.at(-2) === 'env') return false;
  if (value === false) return OFF_WHEN_UNSET.has(key.join('.'));
  return value === '' || value === 0 || (Array.isArray(value) && value.length === 0);
}

/** The value as Muster takes it, or nothing where an env file would keep sessions from starting. */
function withPaths({ key, value }: Setting, context: Context): ConfigValue | undefined {
  if (isTable(value)) {
    const kept = Object.entries(value).flatMap(([name, item]) => {
      const setting = { key: [...key, name], value: item ?? '' };
      const changed = isUnset(setting) ? undefined : isTable(item) ? item : withPaths(setting, context);
      return changed === undefined ? [] : [[name, changed]];
    });
    return Object.fromEntries(kept) as ConfigTable;
  }
  if (Array.isArray(value) && key.join('.') === 'shell.env_files') {
    const paths = value.map((path) => deckPath(String(path), context.env)).filter(Boolean);
    if (paths.some((path) => !/^[/~]/.test(path)))
      context.remarks.note(
        dottedKey(key),
        "A project's env file is read here, and not run. One that needs a shell keeps that project's sessions from starting.",
      );
    return paths;
  }
  if (Array.isArray(value) && key.at(-1) === 'skills')
    return value.map((name) =>
      String(name).replace(/^[\w-]+(?=\/)/, (source) => SKILL_SOURCES[source] ?? source),
    );
  if (typeof value !== 'string' || !PATH_KEYS.has(key.at(-1) ?? '')) return value;
  const path = deckPath(value, context.env);
  if (key.at(-1) !== 'env_file') return path;
  const { remarks } = context;
  if (!/^[/~]/.test(path))
    return void remarks.leave(
      dottedKey(key),
      'An env file within each project, as a default. Imported sessions whose project has it keep it.',
    );
  if (!existsSync(expandHome(path))) return void remarks.leave(dottedKey(key), `${path} does not exist.`);
  try {
    readEnvFile(expandHome(path));
  } catch (error) {
    remarks.note(dottedKey(key), `${messageOf(error)} Until then its sessions do not start.`);
  }
  return path;
}

function customTool(tool: ConfigTable): ConfigTable {
  const patterns = (kind: string): ConfigValue[] => [
    ...listAt(tool, `${kind}_patterns`),
    ...listAt(tool, `${kind}_patterns_extra`),
  ];
  const bypass = tool.dangerous_mode === true ? String(tool.dangerous_flag ?? '').match(/\S+/g) : null;
  return {
    ...Object.fromEntries(Object.entries(tool).filter(([name]) => !TRANSLATED.test(name))),
    busy_patterns: patterns('busy'),
    prompt_patterns: patterns('prompt'),
    extra_args: [...listAt(tool, 'extra_args'), ...(bypass ?? [])],
  };
}

/** Why a setting stays behind although Muster might read a key of that name. */
function objection({ key, value }: Setting, deck: ConfigTable): string | undefined {
  const [section = '', name = '', tool] = key;
  if (section === 'hotkeys') return 'Keys of its terminal interface. Muster has its own, in Settings.';
  if (isBuiltIn(section) && name === 'extra_args')
    return 'Arguments that only fill in its new-session dialog. Each session keeps its own.';
  if (section === 'mcps' && !isUsableName(name))
    return 'MCP servers named "muster", or with more than letters, digits, "_" and "-". Rename them, and import again.';
  if (section === 'tools' && isBuiltIn(name)) return 'Muster has a built-in tool of this name.';
  if (section === 'groups' && key.length > 3 && !isBuiltIn(tool)) return NO_SUCH_SETTING;
  if (section === 'default_tool' && !isBuiltIn(value) && !valueAt(deck, ['tools', String(value)]))
    return 'Muster has no tool of this name.';
  return undefined;
}

/** What Muster's own schema makes of a setting: the part of it that has an effect. */
function understood({ key, value }: Setting, { config, remarks }: Context): ConfigValue | undefined {
  const parsed = config.parse(stringify(withEdit({}, { key, value })));
  if ('error' in parsed) return void remarks.leave(dottedKey(key), `Muster cannot use it (${parsed.error}).`);
  const isUnknown = (path: ConfigKey): boolean =>
    parsed.unknownKeys.some((unknown) => `${path.join('.')}.`.startsWith(`${unknown}.`));
  if (isUnknown(key)) return void remarks.leave(dottedKey(key), NO_SUCH_SETTING);
  if (!isTable(value)) return value;
  const dropped = Object.keys(value).filter((name) => isUnknown([...key, name]));
  for (const name of dropped) remarks.leave(dottedKey([...key, name]), NO_SUCH_SETTING);
  return Object.fromEntries(Object.entries(value).filter(([name]) => !dropped.includes(name)));
}

function translate(setting: Setting, deck: ConfigTable, context: Context): ConfigValue | undefined {
  const { key, value } = setting;
  const [section = '', name = '', field] = key;
  if (isUnset(setting) || (section === 'groups' && field === 'create')) return undefined;
  if (AGENTS.find((agent) => agent.name === section)?.agentDeck?.switches.includes(name)) {
    const reason = `Switches, as defaults for new sessions. For those, set extra_args under [${section}].`;
    return value === false ? undefined : void context.remarks.leave(dottedKey(key), reason);
  }
  const reason = objection(setting, deck);
  if (reason) return void context.remarks.leave(dottedKey(key), reason);
  const changed = withPaths(
    { key, value: section === 'tools' && isTable(value) ? customTool(value) : value },
    context,
  );
  return changed === undefined ? undefined : understood({ key, value: changed }, context);
}

/** The edits that add agent-deck's settings, and those settings alone as Muster reads them. */
export function planSettings(deck: ConfigTable, context: Context): { edits: ConfigEdit[]; asRead: Config } {
  const { config, ledger, remarks } = context;
  const carried = [...settingsIn(deck)].flatMap((setting) => {
    const value = translate(setting, deck, context);
    return value === undefined ? [] : { key: setting.key, value };
  });
  const edits = carried.filter(({ key, value }) => {
    if (!ledger.claim('setting', ...key)) return false;
    const own = valueAt(config.written, key);
    if (own === undefined) return true;
    if (!isDeepStrictEqual(structuredClone(own), structuredClone(value)))
      remarks.leave(dottedKey(key), 'Settings that you have already made in Muster. Yours stay.');
    return false;
  });
  for (const { key } of edits.filter((edit) => edit.key[0] === 'remotes'))
    remarks.note(
      dottedKey(key),
      `Run "muster remote update ${key[1]}" to copy Muster there. agent-deck's sessions on it are not brought over.`,
    );
  const parsed = config.parse(stringify(carried.reduce(withEdit, {})));
  return { edits, asRead: 'config' in parsed ? parsed.config : config.defaults };
}
