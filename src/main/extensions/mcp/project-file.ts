import { existsSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import type { McpDefinition } from '../../../shared/mcp.ts';
import { worktreeAt } from '../../../shared/worktree.ts';
import { type Entry, symbolOf } from '../../agents/mcp.ts';
import { mapSecrets } from '../../config/mcp-secrets.ts';
import { Git } from '../../git/git.ts';
import type { Services } from '../../sessions/services.ts';
import type { Environment } from '../../system/environment.ts';
import { realFolder } from '../../worktrees/records.ts';
import { tableOf } from './catalogue.ts';
import { Ledger, type Place } from './ledger.ts';

const FILE_NAME = '.mcp.json';
const VARIABLE_PREFIX = 'MUSTER_MCP_';

export function projectPlace({ registry }: Services, folder: string): Place {
  const real = realFolder(folder);
  const worktree = worktreeAt(registry.data.worktrees, real);
  return {
    file: { path: join(real, FILE_NAME), format: 'json', key: 'mcpServers' },
    origin: worktree && join(worktree.source, relative(worktree.path, real), FILE_NAME),
  };
}

/** The entry for a project's file, in which each secret is a reference, and the values that those stand for. */
export function projectEntry(name: string, server: McpDefinition): { entry: Entry; values: Environment } {
  const values: Environment = {};
  const referring = mapSecrets(server, (value, place) => {
    const variable = `${VARIABLE_PREFIX}${symbolOf(name)}__${place.replace(/^_/, '').replace(/\W/g, '_')}`;
    values[variable] = value;
    return `\${${variable}}`;
  });
  const { description: _, transport: __, cwd: ___, ...table } = tableOf(referring);
  return { entry: { type: server.transport, ...table }, values };
}

/**
 * Whether a server that is not the user's could read the session's variables: one that came with the repository,
 * or one that names a variable of Muster's. Claude Code also reads the files of the folders above.
 */
export async function hasStrangers(services: Services, folder: string, env: Environment): Promise<boolean> {
  const place = projectPlace(services, folder);
  const here = dirname(place.file.path);
  try {
    const others = existsSync(place.file.path)
      ? new Ledger(services.paths).read(place).filter(({ isOwn }) => !isOwn)
      : [];
    if (JSON.stringify(others).includes(VARIABLE_PREFIX)) return true;
    if (
      others.length > 0 &&
      (await new Git(here, env).attempt(['ls-files'], { paths: [FILE_NAME] })).stdout.length > 0
    )
      return true;
  } catch {
    return true;
  }
  return here !== dirname(here) && hasStrangers(services, dirname(here), env);
}
