import { join } from 'node:path';
import { z } from 'zod';
import type { LaunchRequest } from '../adapter.ts';
import { entriesOf, installByContent, type McpWiring } from '../mcp.ts';

const projectsSchema = z.record(
  z.string(),
  z.object({ mcpServers: z.record(z.string(), z.unknown()) }).catch({ mcpServers: {} }),
);

export const mcp: McpWiring = {
  userConfig: (env) => ({
    path: join(env.CLAUDE_CONFIG_DIR || (env.HOME ?? ''), '.claude.json'),
    format: 'json',
    key: 'mcpServers',
  }),
  toEntry: (server) =>
    'url' in server
      ? { type: 'http', url: server.url }
      : { type: 'stdio', command: server.command, args: [] },
  fromEntry(entry) {
    if (entry.headersHelper) throw new Error('its headers come from a command');
    return entry;
  },
  // This is where `claude mcp add` puts a server by default.
  moreEntries: ({ projects }, folder) =>
    Object.entries(projectsSchema.safeParse(projects).data ?? {}).flatMap(([path, { mcpServers }]) =>
      path === (folder ?? path) ? Object.entries(mcpServers) : [],
    ),
};

/** A server that is given this way needs no approval, and takes the place of one of that name in .mcp.json. */
export function mcpArgs({ mcpServers = [], installFile }: LaunchRequest): string[] {
  if (mcpServers.length === 0) return [];
  const content = JSON.stringify({ mcpServers: entriesOf(mcpServers, mcp.toEntry) });
  return [`--mcp-config=${installByContent(installFile, 'claude-mcp.json', content)}`];
}
