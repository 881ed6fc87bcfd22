import { hash } from 'node:crypto';
import type { Environment } from '../system/environment.ts';

/** A server as an agent is told of it. Neither form holds a secret: those stay inside the program. */
export type LaunchServer = { name: string; command: string } | { name: string; url: string };

/** A file with a table of servers at its top level. */
export interface ServerFile {
  path: string;
  format: 'json' | 'toml';
  key: string;
}

export type Entry = Record<string, unknown>;

export interface McpWiring {
  /** Where the user's own servers are. */
  userConfig(env: Environment): ServerFile;
  toEntry(server: LaunchServer): Entry;
  /** Puts an entry of that file in the terms of `[mcps.NAME]`, unvalidated. Throws the cause if it has none there. */
  fromEntry(entry: Entry): Entry;
  /** Servers that the file keeps besides its main table, for one folder or for any. */
  moreEntries?(content: Entry, folder?: string): [name: string, entry: unknown][];
  /** For an agent that merges a launch's server, key by key, with its own of that name: its config in a project. */
  mergesWith?: string;
  /** For an agent that takes no server at launch: files below its data folder, which are idle outside Muster. */
  installedFor?(name: string): { path: string; files: Record<string, string> };
}

/** A server's name in capitals, digits and `_`. No two names share one. */
export function symbolOf(name: string): string {
  const symbol = name.toUpperCase().replace(/\W/g, '_');
  return /^[a-z\d]+(-[a-z\d]+)*$/.test(name) ? symbol : `${symbol}_${hash('sha256', name).slice(0, 6)}`;
}

export const commandOrUrl = (server: LaunchServer): Entry =>
  'url' in server ? { url: server.url } : { command: server.command };

export function entriesOf(
  servers: LaunchServer[],
  toEntry: (server: LaunchServer) => Entry,
): Record<string, Entry> {
  return Object.fromEntries(servers.map((server) => [server.name, toEntry(server)]));
}

/** A copy with each text in it changed. */
export function mapTexts<Value>(value: Value, change: (text: string) => string): Value {
  return JSON.parse(JSON.stringify(value), (_, item) => (typeof item === 'string' ? change(item) : item));
}

/** Writes a launch's file under a name that is its content's, so that no launch changes another's. */
export function installByContent(
  installFile: (name: string, content: string) => string,
  name: string,
  content: string,
): string {
  return installFile(name.replace(/\.\w+$/, `-${hash('sha256', content).slice(0, 12)}$&`), content);
}
