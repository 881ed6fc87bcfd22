import {
  type ConfigEdit,
  type ConfigKey,
  type ConfigTable,
  type ConfigValue,
  dottedKey,
  HIDDEN,
  isTable,
  valueAt,
} from '../../shared/config.ts';
import { MusterError } from '../../shared/errors.ts';
import { isSecretArgument, isSecretCommand } from './mcp-secrets.ts';

const TABLE_OF_SECRETS = /^(env|(http_)?headers)$/;
/** A name such as that of `[presets.env]` is the user's choice, and says nothing. */
const NAMED_ENTRIES = /^(tools|presets|prompts)$/;
const SECRET = /(^|_)(token|secret|password|api_?key)$/i;

function mapLeaves(
  value: ConfigValue,
  key: ConfigKey,
  replace: (leaf: ConfigValue, key: ConfigKey) => ConfigValue,
): ConfigValue {
  if (!isTable(value)) return replace(value, key);
  return Object.fromEntries(
    Object.entries(value).flatMap(([name, item]) =>
      item === undefined ? [] : [[name, mapLeaves(item, [...key, name], replace)]],
    ),
  );
}

/** Hides variables, headers, whatever is named like a credential, and an MCP server's arguments or address with one. */
export function withoutSecrets(table: ConfigTable): ConfigTable {
  function isSecret(key: ConfigKey): boolean {
    const [table = '', name = ''] = ['', '', ...key.slice(NAMED_ENTRIES.test(key[0] ?? '') ? 2 : 0)].slice(
      -2,
    );
    return SECRET.test(name) || TABLE_OF_SECRETS.test(table);
  }
  const isCommandWithSecret = (leaf: ConfigValue, [section, name]: ConfigKey): boolean =>
    (section === 'mcps' || name === 'init_script') &&
    (Array.isArray(leaf) ? leaf.map(String).some(isSecretArgument) : isSecretCommand(String(leaf)));
  return mapLeaves(table, [], (leaf, key) =>
    isSecret(key) || isCommandWithSecret(leaf, key) ? HIDDEN : leaf,
  ) as ConfigTable;
}

/** Puts the real values back into a table that was read without its secrets. */
export function withSecretsKept(edits: readonly ConfigEdit[], written: ConfigTable): ConfigEdit[] {
  function restore(leaf: ConfigValue, key: ConfigKey): ConfigValue {
    const value = leaf === HIDDEN ? valueAt(written, key) : leaf;
    if (value !== undefined) return value;
    throw new MusterError('INVALID_INPUT', `${dottedKey(key)} has no value to keep. Give its real one.`);
  }
  return edits.map(({ key, value }) => ({
    key,
    value: value === null ? null : mapLeaves(value, key, restore),
  }));
}
