import { dirname } from 'node:path';
import { messageOf } from '../../../shared/errors.ts';
import type { Attachment, McpScope, SessionServers } from '../../../shared/mcp.ts';
import type { Adapter } from '../../agents/adapter.ts';
import { requireTool } from '../../agents/tools.ts';
import type { SessionRecord } from '../../registry/records.ts';
import { optionLayers, withConfiguredVariables } from '../../sessions/launch-options.ts';
import type { Services } from '../../sessions/services.ts';
import type { Environment } from '../../system/environment.ts';
import { findServer, isUsableName } from './catalogue.ts';
import { Ledger, type Place } from './ledger.ts';
import { projectPlace } from './project-file.ts';
import { readServers } from './server-file.ts';

/** A session, with the files that bear on it. */
export interface Subject {
  session: SessionRecord;
  adapter: Adapter;
  local: Place;
  /** Absent for a tool whose config Muster does not know. */
  global?: Place;
}

export function subjectUnder(services: Services, session: SessionRecord, env: Environment): Subject {
  const adapter = requireTool(services.config.current, session.tool);
  return {
    session,
    adapter,
    local: projectPlace(services, session.path),
    global: adapter.mcp && { file: adapter.mcp.userConfig(env), tool: adapter.name },
  };
}

export async function subjectOf(services: Services, session: SessionRecord): Promise<Subject> {
  const config = services.config.current;
  const adapter = requireTool(config, session.tool);
  const login = await services.environment.get();
  return subjectUnder(
    services,
    session,
    withConfiguredVariables(login, optionLayers(services, session), adapter, session.path),
  );
}

/** The scopes that a session can take, the default first. */
export function scopesOf({ config }: Services, { adapter }: Subject): McpScope[] {
  const { mcp_default_scope: preferred, manage_mcp_json: managesFile } = config.current;
  const scopes: McpScope[] = [
    ...(managesFile ? ['local' as const] : []),
    ...(adapter.mcp ? (['session', 'global'] as const) : []),
  ];
  return scopes.sort((a, b) => Number(b === preferred) - Number(a === preferred));
}

function forFolder({ adapter, local }: Subject, { file }: Place): Attachment[] {
  const entries = adapter.mcp?.moreEntries?.(readServers(file).whole, dirname(local.file.path)) ?? [];
  return entries.map(([name]) => ({ name, scope: 'global', isOwn: false, isForFolder: true }));
}

/** With `ownOnly`, a file in which Muster has written nothing is not even read. */
export function attachmentsOf(
  services: Services,
  subject: Subject,
  { ownOnly = false } = {},
): Pick<SessionServers, 'attachments' | 'problems'> {
  const config = services.config.current;
  const ledger = new Ledger(services.paths);
  const problems: string[] = [];
  const own = (scope: Attachment['scope'], names: string[] = []): Attachment[] =>
    [...new Set(names)].map((name) => ({ name, scope, isOwn: true }));

  function inFile(scope: 'local' | 'global'): Attachment[] {
    const place = subject[scope];
    const records = place ? ledger.recordsOf(place) : [];
    if (!place || (ownOnly && records.length === 0)) return [];
    try {
      const found = ledger.read(place).map(({ name, isOwn }) => ({ name, scope, isOwn }));
      if (ownOnly) return found.filter(({ isOwn }) => isOwn);
      return scope === 'global' ? [...found, ...forFolder(subject, place)] : found;
    } catch (error) {
      problems.push(messageOf(error));
      return own(
        scope,
        records.filter(({ file }) => file.path === place.file.path).map(({ name }) => name),
      );
    }
  }

  const configured = optionLayers(services, subject.session).flatMap((layer) => layer.mcps ?? []);
  const attachments = [
    ...inFile('local'),
    ...own('session', subject.session.mcps),
    ...own('config', configured),
    ...inFile('global'),
  ];
  for (const { name, isOwn } of attachments) {
    if (isOwn && !findServer(config, name))
      problems.push(`"${name}" is attached, but is not in config.toml.`);
  }
  return { attachments, problems };
}

/** The names of the catalogue's servers among these. */
export function usableNames({ config }: Services, attachments: Attachment[]): string[] {
  const names = attachments.flatMap(({ name, isOwn }) => (isOwn ? name : []));
  return [...new Set(names)].filter((name) => isUsableName(name) && findServer(config.current, name)).sort();
}

export function sessionServers(services: Services, subject: Subject): SessionServers {
  const { attachments, problems } = attachmentsOf(services, subject);
  const { launch } = subject.session;
  return {
    attachments,
    problems,
    scopes: scopesOf(services, subject),
    files: { local: subject.local.file.path, global: subject.global?.file.path },
    needsRestart: !!launch && String(launch.mcps ?? []) !== String(usableNames(services, attachments)),
  };
}
