import { existsSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type ConfigEdit, type ConfigKey, type ConfigTable, isTable } from '../../../shared/config.ts';
import { AdvisedError, MusterError } from '../../../shared/errors.ts';
import type { AttachmentChange, McpScope } from '../../../shared/mcp.ts';
import { editConfig } from '../../config/edit-config.ts';
import type { SessionRecord } from '../../registry/records.ts';
import { requireFolder } from '../../sessions/launch-plan.ts';
import type { Services } from '../../sessions/services.ts';
import { attachmentsOf, scopesOf, type Subject, subjectOf } from './attachments.ts';
import { poolEdits, requireServer, requireUsableName } from './catalogue.ts';
import { entryFor, sweepServer } from './entries.ts';
import { sessionLaunchers } from './folders.ts';
import { Ledger, type Place } from './ledger.ts';

type Change = Pick<AttachmentChange, 'scopes' | 'files' | 'isChanged'>;

function requireScope(services: Services, subject: Subject, wanted: McpScope | undefined): McpScope {
  const scopes = scopesOf(services, subject);
  const scope = wanted ?? scopes[0];
  if (scope && scopes.includes(scope)) return scope;
  throw new MusterError(
    'INVALID_OPERATION',
    !scope || scope === 'local'
      ? 'Muster leaves .mcp.json alone, as manage_mcp_json is false in config.toml.'
      : `${subject.adapter.label} can be given a server only through the project's .mcp.json. Attach it to the project.`,
  );
}

function setOwn({ registry }: Services, sessionId: string, name: string, isAttached: boolean): boolean {
  const before = registry.session(sessionId)?.mcps ?? [];
  if (before.includes(name) === isAttached) return false;
  const mcps = isAttached ? [...before, name] : before.filter((other) => other !== name);
  registry.changeSession(sessionId, { mcps: mcps.length > 0 ? mcps : undefined });
  return true;
}

async function write(services: Services, place: Place, name: string): Promise<boolean> {
  if (!place.tool) requireFolder(dirname(place.file.path));
  return new Ledger(services.paths).write(place, name, await entryFor(services, place, name));
}

export async function attach(
  services: Services,
  subject: Subject,
  name: string,
  wanted?: McpScope,
): Promise<Change> {
  requireServer(services.config.current, name);
  requireUsableName(name);
  const scope = requireScope(services, subject, wanted);
  const place = scope === 'session' ? undefined : subject[scope];
  const isChanged = place
    ? await write(services, place, name)
    : setOwn(services, subject.session.id, name, true);
  return { scopes: [scope], files: place && isChanged ? [place.file.path] : [], isChanged };
}

function notDetached(services: Services, subject: Subject, name: string, scopes: McpScope[]): MusterError {
  const found = attachmentsOf(services, subject).attachments.filter((attachment) => attachment.name === name);
  const other = found.find(({ scope }) => scopes.includes(scope as McpScope)) ?? found[0];
  if (!other) return new MusterError('NOT_FOUND', `"${name}" is not attached to "${subject.session.title}".`);
  if (other.scope === 'config')
    return new MusterError(
      'INVALID_OPERATION',
      `"${name}" comes from an mcps list in config.toml. Take it out there.`,
    );
  if (!other.isOwn) {
    const path = subject[other.scope as 'local' | 'global']?.file.path;
    return new MusterError(
      'INVALID_OPERATION',
      `"${name}" in ${path} is not as Muster wrote it, and is left there. Remove it by hand.`,
    );
  }
  return new AdvisedError('NOT_FOUND', `"${name}" is attached in the ${other.scope} scope.`, {
    command: `Pass --${other.scope === 'session' ? 'session-only' : other.scope} to detach it there.`,
  });
}

/** Without a scope it leaves the session and its project, and the agent's config only where that is the default. */
export function detach(services: Services, subject: Subject, name: string, wanted?: McpScope): Change {
  const ledger = new Ledger(services.paths);
  const asked = wanted
    ? [wanted]
    : [...new Set([...scopesOf(services, subject).slice(0, 1), 'local', 'session'] as McpScope[])];
  const files: string[] = [];
  const scopes = asked.filter((scope) => {
    const place = scope === 'session' ? undefined : subject[scope];
    if (!place) return scope === 'session' && setOwn(services, subject.session.id, name, false);
    const isErased =
      ledger.recordsOf(place).some((record) => record.name === name) && ledger.erase(place, name);
    if (isErased) files.push(place.file.path);
    return isErased;
  });
  if (scopes.length === 0) throw notDetached(services, subject, name, asked);
  return { scopes, files, isChanged: true };
}

/**
 * Has `insert` add a session with these servers, or leaves all as it was. They go to the default scope, but stay
 * with the session alone where a new worktree would be dirtied or someone else's entry has the name.
 */
export async function withServers<Result>(
  services: Services,
  session: SessionRecord,
  { names, isInNewWorktree }: { names: string[]; isInNewWorktree: boolean },
  insert: (session: SessionRecord) => Promise<Result>,
): Promise<Result> {
  const subject = await subjectOf(services, session);
  const scope = requireScope(
    services,
    subject,
    isInNewWorktree && subject.adapter.mcp ? 'session' : undefined,
  );
  const place = scope === 'session' ? undefined : subject[scope];
  const ledger = new Ledger(services.paths);
  const taken =
    place && subject.adapter.mcp ? ledger.read(place).flatMap(({ name, isOwn }) => (isOwn ? [] : name)) : [];
  const own = [...new Set(names)].filter((name) => !place || taken.includes(name));
  const written: string[] = [];
  try {
    for (const name of names)
      if (place && !own.includes(name) && (await write(services, place, name))) written.push(name);
    return await insert({ ...session, mcps: own.length > 0 ? own : undefined });
  } catch (error) {
    if (place && !services.registry.session(session.id))
      for (const name of written) ledger.erase(place, name);
    throw error;
  }
}

/** The edits that take a name out of the `mcps` lists of tools, groups and the like. */
function unlisted(table: ConfigTable, name: string, above: ConfigKey = []): ConfigEdit[] {
  return Object.entries(table).flatMap(([key, value]): ConfigEdit[] => {
    if (isTable(value)) return unlisted(value, name, [...above, key]);
    if (key !== 'mcps' || !Array.isArray(value) || !value.includes(name)) return [];
    return [{ key: [...above, key], value: value.filter((other) => other !== name) }];
  });
}

/** Takes a server out of every file and session, and then out of the catalogue. Returns the files that changed. */
export async function removeServer(
  services: Services,
  profiles: Services[],
  name: string,
): Promise<string[]> {
  requireServer(services.config.current, name);
  const ledger = new Ledger(services.paths);
  const files = ledger.data.records.flatMap((record) =>
    record.name === name && ledger.erase(record, name) ? record.file.path : [],
  );
  const { current } = services.config;
  const unpool = current.mcp_pool.pool_all ? [] : poolEdits(current, name, false);
  await editConfig(services.config, [
    { key: ['mcps', name], value: null },
    ...unpool,
    ...unlisted(services.config.written, name),
  ]);
  for (const profile of profiles) {
    for (const { id } of profile.registry.data.sessions) {
      setOwn(profile, id, name, false);
      const script = join(sessionLaunchers(profile.paths, id), name);
      if (existsSync(script)) for (const path of [script, `${script}.json`]) rmSync(path, { force: true });
    }
    await profile.registry.saved();
  }
  sweepServer(services, profiles, name);
  return files;
}
