import { type ConfigTable, isTable } from '../../../shared/config.ts';
import type { Entry, ServerFile } from '../../agents/mcp.ts';
import { editToml, readToml } from '../../system/toml/edit-toml.ts';
import { editUserFile, readUserFile } from '../../system/user-file.ts';
import { editJson, readJson } from './json-edit.ts';

export interface FileContent {
  whole: Entry;
  servers: Map<string, unknown>;
}

function parse({ format, key }: ServerFile, text: string | undefined): FileContent {
  if (text === undefined) return { whole: {}, servers: new Map() };
  // Its owner may be in the middle of saving it.
  if (!text.trim()) throw new Error('it is empty; if it is meant to be, delete it');
  if (text.includes('\0')) throw new Error('it is not UTF-8 text');
  const whole = format === 'json' ? readJson(text) : JSON.parse(JSON.stringify(readToml(text), asNumber));
  const { [key]: servers = {} } = whole;
  if (!isTable(servers)) throw new Error(`"${key}" is not a table of servers`);
  return { whole, servers: new Map(Object.entries(servers)) };
}

const asNumber = (_: string, value: unknown): unknown => (typeof value === 'bigint' ? Number(value) : value);

/** A file that does not exist has no servers. One that cannot be understood is an error that names it. */
export function readServers(file: ServerFile): FileContent {
  return readUserFile(file.path, (text) => parse(file, text));
}

/** `decide` gets the entry as it is, and returns it as it should be. Tells whether the file changed. */
export function editServer(
  file: ServerFile,
  name: string,
  decide: (current: unknown) => unknown,
  mode: number,
): boolean {
  function change(text: string | undefined): string | undefined {
    const current = parse(file, text).servers.get(name);
    const wanted = decide(current) as Entry | undefined;
    if (wanted === current) return text;
    if (file.format === 'toml')
      return editToml(text ?? '', [{ key: [file.key, name], value: (wanted as ConfigTable) ?? null }]);
    const edited = editJson(text ?? '{}\n', file.key, name, wanted);
    parse(file, edited);
    return edited;
  }
  return editUserFile(file.path, change, { mode });
}
