import { existsSync } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { z } from 'zod';
import type { ConfigTable } from '../../shared/config.ts';
import { messageOf, MusterError } from '../../shared/errors.ts';
import { DEFAULT_PROFILE } from '../../shared/profile.ts';
import { MAX_BYTES } from '../config/config-file.ts';
import { expandHome, parseJson, readTextFile } from '../system/files.ts';
import { encodingFault } from '../system/text-faults.ts';
import { readToml } from '../system/toml/edit-toml.ts';
import { type DeckPlaces, sessionsRoot } from './locate.ts';
import { readTables } from './read-database.ts';
import type { Remarks } from './remarks.ts';
import { type DeckProfile, groupSchema, instanceSchema } from './rows.ts';

/** The first line of a config.toml that agent-deck has saved. */
const SAVED_BY_DECK = /^# Agent Deck Configuration\s*$/im;

const rows = z.array(z.unknown()).nullish();
const sourcesSchema = z.record(
  z.string(),
  z.object({
    path: z.string().transform((path) => path.replace(/^\$\{?HOME\b\}?/, '~')),
    enabled: z.boolean().optional(),
  }),
);
const oldFileSchema = z.object({ instances: rows, groups: rows });

export interface Deck {
  sources: string[];
  config: ConfigTable;
  isHandWritten: boolean;
  defaultProfile?: string;
  profiles: DeckProfile[];
}

const namesIn = (...path: string[]): Promise<string[]> =>
  readdir(join(...path)).then(
    (names) => names.filter((name) => !name.startsWith('.')).sort(),
    () => [],
  );

/** Sessions depend on the tools and accounts in it, so nothing is imported without it. */
async function readConfig(path: string | undefined): Promise<Pick<Deck, 'config' | 'isHandWritten'>> {
  try {
    if (path && existsSync(path) && (await stat(path)).size > MAX_BYTES)
      throw new Error('it is larger than 1 MB');
    const text = (path && readTextFile(path)) ?? '';
    const fault = encodingFault(text);
    if (fault) throw new Error(fault.cause);
    return { config: readToml(text.replaceAll('\r\n', '\n')), isHandWritten: !SAVED_BY_DECK.test(text) };
  } catch (error) {
    throw new MusterError(
      'INVALID_INPUT',
      `${path}: ${messageOf(error)}. Fix it and import again; nothing was changed.`,
    );
  }
}

/** Its pool and its other sources of skills, as `[skills.sources]`. Muster finds the agents' own folders by itself. */
async function skillSources(root: string | undefined): Promise<ConfigTable> {
  if (!root) return {};
  const listed =
    sourcesSchema.safeParse((await readConfig(join(root, 'sources.toml'))).config.sources).data ?? {};
  const { pool = { path: join(root, 'pool') }, 'claude-global': _, ...others } = listed;
  const all = { ...others, ...((await namesIn(expandHome(pool.path))).length > 0 && { 'agent-deck': pool }) };
  return Object.fromEntries(
    Object.entries(all).flatMap(([name, { path, enabled }]) => (enabled === false ? [] : [[name, path]])),
  );
}

function readOldFile(path: string): unknown[][] {
  const stored = oldFileSchema.safeParse(parseJson(readTextFile(path) ?? '{}')).data;
  if (!stored) throw new Error(`${basename(path)} is not whole JSON`);
  return [stored.instances ?? [], stored.groups ?? []];
}

async function readProfile(name: string, folder: string, scratch: string): Promise<DeckProfile> {
  const [database, oldFile] = [join(folder, 'state.db'), join(folder, 'sessions.json')];
  let tables = existsSync(database)
    ? await readTables(database, ['instances', 'groups', 'watchers'], scratch)
    : [];
  if (!tables[0]?.length && existsSync(oldFile)) tables = readOldFile(oldFile);
  const [instances = [], groups = [], watchers = []] = tables;
  const inOrder = (a: { sort_order: number }, b: { sort_order: number }): number =>
    a.sort_order - b.sort_order;
  return {
    name,
    instances: instances.map((row) => instanceSchema.parse(row)).sort(inOrder),
    groups: groups.map((row) => groupSchema.parse(row)).sort(inOrder),
    watchers: watchers.flatMap(
      (row) => z.object({ name: z.string(), type: z.string() }).safeParse(row).data ?? [],
    ),
  };
}

async function profileFolders(root: string): Promise<Map<string, string>> {
  const holdsSessions = (folder: string): boolean =>
    ['state.db', 'sessions.json'].some((name) => existsSync(join(folder, name)));
  const folders = new Map<string, string>();
  // From before there were profiles.
  if (existsSync(join(root, 'sessions.json'))) folders.set(DEFAULT_PROFILE, root);
  for (const name of await namesIn(root, 'profiles'))
    if (holdsSessions(join(root, 'profiles', name))) folders.set(name, join(root, 'profiles', name));
  return folders;
}

/** Reads all of agent-deck's data, and writes only below `scratch`. */
export async function readDeck(places: DeckPlaces, scratch: string, remarks: Remarks): Promise<Deck> {
  const [root, configPath] = [sessionsRoot(places), places.setting('config.toml')];
  const settings = await readConfig(configPath);
  const profiles: DeckProfile[] = [];
  for (const [name, folder] of root ? await profileFolders(root) : []) {
    try {
      profiles.push(await readProfile(name, folder, scratch));
    } catch (error) {
      remarks.leave(`profile ${name}`, `${folder} cannot be read (${messageOf(error)}).`);
    }
  }
  for (const other of places.searched.filter((folder) => folder !== root)) {
    if (root && (await profileFolders(other)).size > 0)
      remarks.leave(other, `An older copy: agent-deck reads its sessions from ${root}.`);
  }
  const chosen = places.setting('config.json');
  return {
    ...settings,
    config: { ...settings.config, skills: { sources: await skillSources(places.setting('skills')) } },
    profiles,
    sources: [...new Set([root, configPath && dirname(configPath)])].filter((path) => path !== undefined),
    defaultProfile: z
      .object({ default_profile: z.string() })
      .safeParse(chosen && parseJson(readTextFile(chosen) ?? '')).data?.default_profile,
  };
}
