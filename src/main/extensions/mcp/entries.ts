import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Entry } from '../../agents/mcp.ts';
import { findTool } from '../../agents/tools.ts';
import { optionLayers } from '../../sessions/launch-options.ts';
import type { Services } from '../../sessions/services.ts';
import { findServer, requireServer } from './catalogue.ts';
import { globalLaunchers, launcherFor } from './launchers.ts';
import { Ledger, type Place } from './ledger.ts';
import { projectEntry } from './project-file.ts';

/** What a file should hold for a server. A user config serves every session, so no session's variables go into it. */
export async function entryFor(services: Services, { tool }: Place, name: string): Promise<Entry> {
  const config = services.config.current;
  const wiring = findTool(config, tool ?? '')?.mcp;
  if (!wiring) return projectEntry(name, requireServer(config, name)).entry;
  return wiring.toEntry(
    await launcherFor(services, name, await services.environment.get(), globalLaunchers(services)),
  );
}

/** Brings Muster's entries in line with an edited catalogue. A file whose entries are right is not touched. */
export async function refreshEntries(services: Services, place: Place): Promise<void> {
  const ledger = new Ledger(services.paths);
  const config = services.config.current;
  if (!place.tool && !config.manage_mcp_json) return;
  try {
    for (const { name, entry, isAdopted } of ledger.recordsOf({ file: place.file })) {
      const wanted = !isAdopted && findServer(config, name) && (await entryFor(services, place, name));
      if (!wanted || isDeepStrictEqual(wanted, entry)) continue;
      if (ledger.read(place).some((found) => found.name === name && found.isOwn))
        ledger.write(place, name, wanted);
    }
  } catch (err) {
    services.log.warn({ err }, 'could not update the MCP servers in a file');
  }
}

/** Deletes what was installed for a server, where nothing has it attached any more. */
export function sweepServer(services: Services, profiles: Services[], name: string): void {
  const ledger = new Ledger(services.paths);
  const { records, installed } = ledger.data;
  const uses = records.filter((record) => record.name === name);
  if (!uses.some(({ tool }) => tool)) {
    for (const file of [name, `${name}.json`]) rmSync(join(globalLaunchers(services), file), { force: true });
  }
  const config = services.config.current;
  const isInSession = profiles.some((profile) =>
    profile.registry.data.sessions.some(
      (session) =>
        session.mcps?.includes(name) ||
        optionLayers(profile, session).some(({ mcps }) => mcps?.includes(name)),
    ),
  );
  if (findServer(config, name) && (isInSession || uses.some(({ tool }) => !tool))) return;
  for (const folder of installed)
    if (folder.name === name) rmSync(folder.path, { recursive: true, force: true });
  ledger.change({ installed: installed.filter((folder) => folder.name !== name) });
}
