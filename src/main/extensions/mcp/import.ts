import { existsSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { isTable } from '../../../shared/config.ts';
import type { ParsedInput, Result } from '../../../shared/contract.ts';
import { messageOf, MusterError } from '../../../shared/errors.ts';
import { type FoundServer, type McpDefinition, targetOf } from '../../../shared/mcp.ts';
import type { Adapter } from '../../agents/adapter.ts';
import type { Entry, ServerFile } from '../../agents/mcp.ts';
import { AGENTS } from '../../agents/tools.ts';
import { editConfig } from '../../config/edit-config.ts';
import { withoutMcpSecrets } from '../../config/mcp-secrets.ts';
import { mcpServerSchema } from '../../config/sections/mcps.ts';
import { optionLayers, withConfiguredVariables } from '../../sessions/launch-options.ts';
import type { Services } from '../../sessions/services.ts';
import { expandHome } from '../../system/files.ts';
import { findServer, isUsableName, tableOf } from './catalogue.ts';
import { Ledger } from './ledger.ts';
import { withCommandSplit } from './resolve.ts';
import { readServers } from './server-file.ts';

interface Source {
  file: ServerFile;
  agent?: Adapter;
}

async function sourcesOf(services: Services, given: string | undefined): Promise<Source[]> {
  if (given) {
    const path = expandHome(given);
    if (!existsSync(path)) throw new MusterError('INVALID_INPUT', `${path} does not exist.`);
    return [{ file: { path, format: 'json', key: 'mcpServers' } }];
  }
  const login = await services.environment.get();
  return AGENTS.flatMap((agent) => {
    const layers = optionLayers(services, { tool: agent.name, group: '', path: expandHome('~') });
    const file = agent.mcp?.userConfig(withConfiguredVariables(login, layers, agent, expandHome('~')));
    return file ? { file, agent } : [];
  });
}

/** An entry of an agent's user config, or without an agent of a .mcp.json. Throws if it is no server. */
export const serverOf = (entry: Entry, agent?: Adapter): McpDefinition =>
  withCommandSplit(mcpServerSchema.parse(agent?.mcp?.fromEntry(entry) ?? entry));

export const isSameServer = (one: McpDefinition, other: McpDefinition): boolean =>
  isDeepStrictEqual({ ...tableOf(one), description: '' }, { ...tableOf(other), description: '' });

function causeOf(error: unknown): string {
  const issue = error instanceof z.ZodError ? error.issues[0] : undefined;
  return issue ? `${issue.path.join('.') || 'it'} ${issue.message}` : messageOf(error);
}

/** Copies servers into the catalogue. No source is changed, and no server that is there already. */
export async function importServers(
  services: Services,
  { names, file: given, dryRun }: ParsedInput<'mcp.import'>,
): Promise<Result<'mcp.import'>> {
  const ledger = new Ledger(services.paths);
  const added = new Map<string, McpDefinition>();
  const problems: string[] = [];

  function consider({ file, agent }: Source, written: string, entry: unknown): FoundServer[] {
    const name = written
      .replace(/[^\w-]+/g, '-')
      .replace(/^[-_]+|-+$/g, '')
      .slice(0, 64);
    if (ledger.owns({ file }, written, entry) || (names && !names.includes(name) && !names.includes(written)))
      return [];
    const found = { name, agent: agent?.label, file: file.path, summary: '' };
    try {
      if (!isUsableName(name)) throw new Error('its name cannot be used');
      if (!isTable(entry)) throw new Error('it is not a table');
      const server = serverOf(entry, agent);
      found.summary = targetOf(withoutMcpSecrets(server));
      const known = findServer(services.config.current, name);
      const other = known ?? added.get(name);
      if (other && !isSameServer(other, server)) throw new Error('another server has its name');
      if (other) return known ? [{ ...found, outcome: 'present' }] : [];
      added.set(name, server);
      return [{ ...found, outcome: dryRun ? 'new' : 'imported' }];
    } catch (error) {
      return [{ ...found, outcome: 'skipped', reason: causeOf(error) }];
    }
  }

  const servers = (await sourcesOf(services, given)).flatMap((source) => {
    try {
      const { whole, servers: entries } = readServers(source.file);
      if (given && !(source.file.key in whole))
        throw new MusterError('INVALID_INPUT', `${source.file.path} has no "${source.file.key}".`);
      return [...entries, ...(source.agent?.mcp?.moreEntries?.(whole) ?? [])].flatMap(([name, entry]) =>
        consider(source, name, entry),
      );
    } catch (error) {
      if (given) throw error;
      problems.push(messageOf(error));
      return [];
    }
  });
  const missing = names?.find(
    (name) => !servers.some((server) => server.name === name.replace(/[^\w-]+/g, '-')),
  );
  if (missing)
    throw new MusterError(
      'MCP_NOT_AVAILABLE',
      [`No server "${missing}" was found, so nothing was imported.`, ...problems].join(' '),
    );
  if (!dryRun && added.size > 0)
    await editConfig(
      services.config,
      [...added].map(([name, server]) => ({ key: ['mcps', name], value: tableOf(server) })),
    );
  return { servers, problems };
}
