import { constants, copyFileSync, existsSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { CONDUCTOR_GROUP, CONDUCTOR_NAME, CONDUCTOR_NOTES, conductorTitle } from '../../shared/conductor.ts';
import { valueAt, withEdit } from '../../shared/config.ts';
import { DEFAULT_PROFILE } from '../../shared/profile.ts';
import { oneLine } from '../agents/text.ts';
import { AGENTS } from '../agents/tools.ts';
import {
  conductorFolder,
  furnishFolder,
  INSTRUCTIONS_FILE,
  POLICY_FILE,
} from '../automation/conductors/folder.ts';
import type { SessionRecord } from '../registry/records.ts';
import { ensurePrivateFolder, expandHome, installFile, parseJson, readTextFile } from '../system/files.ts';
import type { DeckPlaces } from './locate.ts';
import type { Deck } from './read-deck.ts';
import { Remarks } from './remarks.ts';
import { type DeckConductor, type Instance, instanceSchema, metaSchema } from './rows.ts';
import { recordOf, type SessionSource } from './sessions.ts';
import { deckPath } from './settings.ts';

const PREFACE = `<!-- Brought over from agent-deck. Read "muster" for each "agent-deck" command below, and this folder for
any folder of agent-deck. Where it says to tell the user, use "muster escalate". -->\n\n`;

/** Marks the session of each conductor as that, and makes one up for a conductor that has none. */
export async function findConductors(places: DeckPlaces, deck: Deck, remarks: Remarks): Promise<void> {
  const [data, chosen] = [places.dataWith('conductor'), valueAt(deck.config, ['conductor', 'dir'])];
  const root =
    typeof chosen === 'string' && chosen ? expandHome(deckPath(chosen, {})) : data && join(data, 'conductor');
  for (const name of root ? (await readdir(root).catch(() => [])).sort() : []) {
    const file = join(root ?? '', name, 'meta.json');
    if (!root || !existsSync(file)) continue;
    const meta = metaSchema.safeParse(
      parseJson(
        await readFile(file, 'utf8').then(
          (json) => json.trim(),
          () => '',
        ),
      ),
    ).data;
    const tool = meta?.agent.trim().toLowerCase() || AGENTS[0]?.name;
    if (!meta || !CONDUCTOR_NAME.test(name)) {
      remarks.leave(`conductor ${name}`, 'Conductors whose name or meta.json cannot be read.');
      continue;
    }
    if (!AGENTS.some((agent) => agent.name === tool)) {
      remarks.leave(`conductor ${name}`, 'Conductors of an agent that Muster does not know.');
      continue;
    }
    const profileName = meta.profile || DEFAULT_PROFILE;
    const profile = deck.profiles.find((one) => one.name === profileName);
    if (!profile) {
      remarks.leave(`conductor ${name}`, 'Conductors whose profile is missing or cannot be read.');
      continue;
    }
    const title = conductorTitle(name);
    const row =
      profile.instances.find((one) => one.title === title) ??
      instanceSchema.parse({ id: title.replaceAll('.', '_'), title, group_path: CONDUCTOR_GROUP });
    if (!profile.instances.includes(row)) profile.instances.push(row);
    Object.assign(row, { tool, project_path: join(root, name), conductor: { name, root, meta } });
    const key = ['conductors', name, 'heartbeat_interval'];
    if (meta.heartbeat_interval > 0)
      deck.config = withEdit(deck.config, { key, value: meta.heartbeat_interval });
  }
}

/** Paused, in a folder of Muster's. Its conversation stays behind, as all of it is about agent-deck's commands. */
export async function conductorRecord(
  row: Instance,
  { name, meta }: DeckConductor,
  source: SessionSource,
): Promise<SessionRecord> {
  const { remarks, paths, env } = source;
  const record = await recordOf(row, name, { ...source, remarks: new Remarks() });
  remarks.note(
    `conductor ${name}`,
    'Paused, with its notes and a new conversation. It asks before it acts, and approves nothing without your grant. ' +
      'Tear it down in agent-deck, then run "muster conductor setup NAME".',
  );
  return {
    ...record,
    path: conductorFolder(paths, name),
    extraArgs: undefined,
    conversation: undefined,
    agentDeck: record.agentDeck && { ...record.agentDeck, conversationId: undefined },
    env: meta.env ? { ...record.env, ...meta.env } : record.env,
    envFile: deckPath(meta.env_file, env) || undefined,
    conductor: {
      name,
      description: oneLine(meta.description, 500) || undefined,
      hasHeartbeat: meta.heartbeat_enabled,
      isPaused: true,
    },
  };
}

/** Nothing that is already in its new folder is replaced. */
export function copyConductorFiles({ name, root }: DeckConductor, record: SessionRecord): void {
  const agent = AGENTS.find((one) => one.name === record.tool);
  const ownOrShared = (file: string): string | undefined =>
    [join(root, name, file), join(root, file)].find((path) => existsSync(path));
  const isMissing = (file: string): boolean => !existsSync(join(record.path, file));
  ensurePrivateFolder(record.path);
  for (const file of [...CONDUCTOR_NOTES, POLICY_FILE].filter(isMissing)) {
    const from = ownOrShared(file);
    if (from) copyFileSync(from, join(record.path, file), constants.COPYFILE_EXCL);
  }
  const instructions = [
    join(root, name, agent?.instructionsFile ?? 'AGENTS.md'),
    ownOrShared('HEARTBEAT_RULES.md'),
  ].flatMap((path) => (path && readTextFile(path)) || []);
  if (instructions.length > 0 && isMissing(INSTRUCTIONS_FILE))
    installFile(join(record.path, INSTRUCTIONS_FILE), PREFACE + instructions.join('\n\n'));
  if (agent) furnishFolder(record.path, name, agent);
}
