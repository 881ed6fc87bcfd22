import { existsSync, readdirSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { isTable } from '../../../shared/config.ts';
import type { LaunchServer } from '../../agents/mcp.ts';
import type { SessionRecord } from '../../registry/records.ts';
import type { Services } from '../../sessions/services.ts';
import type { Environment } from '../../system/environment.ts';
import { installFile } from '../../system/files.ts';
import { attachmentsOf, type Subject, subjectUnder, usableNames } from './attachments.ts';
import { requireServer } from './catalogue.ts';
import { refreshEntries } from './entries.ts';
import { sessionLaunchers } from './folders.ts';
import { launcherFor } from './launchers.ts';
import { Ledger } from './ledger.ts';
import { hasStrangers, projectEntry } from './project-file.ts';
import { expand } from './resolve.ts';
import { readServers } from './server-file.ts';

export interface LaunchServers {
  /** For the adapter. Those of the agent's user config are not among them. */
  servers: LaunchServer[];
  /** The values of the references in Muster's entries of the project's .mcp.json. */
  variables: Environment;
  /** All that the session has. */
  names: string[];
}

function installForAgent(services: Services, { adapter }: Subject, name: string, env: Environment): void {
  const wanted = adapter.mcp?.installedFor?.(name);
  if (!wanted || !adapter.conversations) return;
  const path = join(adapter.conversations.folder(env), wanted.path);
  const ledger = new Ledger(services.paths);
  const { installed } = ledger.data;
  if (!installed.some((folder) => folder.path === path))
    ledger.change({ installed: [...installed, { name, path }] });
  for (const [file, content] of Object.entries(wanted.files)) installFile(join(path, file), content);
}

/**
 * Only two commands merge into a server. An address and a command keep the agent from starting, and of two addresses
 * one would be sent the other's headers. The agent's own is then left to stand.
 */
function withoutClashes({ adapter, global, session }: Subject, servers: LaunchServer[]): LaunchServer[] {
  const inProject = adapter.mcp?.mergesWith;
  if (!inProject || !global || servers.length === 0) return servers;
  const theirs = [global.file.path, join(session.path, inProject)].flatMap((path) => {
    try {
      return [...readServers({ ...global.file, path }).servers];
    } catch {
      // The agent says what is wrong with its own file.
      return [];
    }
  });
  return servers.filter(
    (server) =>
      !theirs.some(
        ([name, entry]) => name === server.name && isTable(entry) && ('url' in server || 'url' in entry),
      ),
  );
}

/** Every server is made from the catalogue. A project's file only says which: nothing in it is ever run or trusted. */
export async function serversForLaunch(
  services: Services,
  session: SessionRecord,
  env: Environment,
): Promise<LaunchServers> {
  const subject = subjectUnder(services, session, env);
  for (const place of [subject.local, subject.global]) if (place) await refreshEntries(services, place);
  const { attachments } = attachmentsOf(services, subject, { ownOnly: true });
  const namesIn = (...scopes: string[]): string[] =>
    usableNames(
      services,
      attachments.filter(({ scope }) => scopes.includes(scope)),
    );

  const folder = sessionLaunchers(services.paths, session.id);
  const atLaunch = subject.adapter.mcp ? namesIn('local', 'session', 'config') : [];
  for (const file of existsSync(folder) ? readdirSync(folder) : [])
    if (!atLaunch.includes(basename(file, '.json'))) rmSync(join(folder, file));
  for (const name of atLaunch) installForAgent(services, subject, name, env);
  const servers = await Promise.all(atLaunch.map((name) => launcherFor(services, name, env, folder)));

  const values = namesIn('local')
    .flatMap((name) =>
      Object.entries(projectEntry(name, requireServer(services.config.current, name)).values),
    )
    .map(([variable, value]) => [variable, expand(value, env, () => '')]);
  const isWithheld = values.length > 0 && (await hasStrangers(services, session.path, env));
  return {
    servers: withoutClashes(subject, servers),
    // Withheld values are still set, as Claude Code warns of a reference to a missing variable.
    variables: Object.fromEntries(values.map(([variable, value]) => [variable, isWithheld ? '' : value])),
    names: usableNames(services, attachments),
  };
}
