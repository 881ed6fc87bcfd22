import { join } from 'node:path';
import { expandHome } from '../../system/files.ts';
import type { LaunchRequest } from '../adapter.ts';
import { commandOrUrl, entriesOf, installByContent, type McpWiring } from '../mcp.ts';

export const mcp: McpWiring = {
  userConfig: (env) => ({
    path: join(expandHome(env.PI_CODING_AGENT_DIR || join(env.HOME ?? '', '.pi', 'agent')), 'mcp.json'),
    format: 'json',
    key: 'mcpServers',
  }),
  // By default Pi does not declare a server's tools to the model.
  toEntry: (server) => ({ ...commandOrUrl(server), exposure: 'direct' }),
  fromEntry(entry) {
    const values = [entry.env, entry.headers].flatMap((table) => Object.values(table ?? {}));
    if (values.some((value) => String(value).startsWith('!')))
      throw new Error('it takes a value from a command');
    return entry;
  },
};

export function mcpArgs({ mcpServers = [], installFile }: LaunchRequest): string[] {
  if (mcpServers.length === 0) return [];
  const extension = `const servers = ${JSON.stringify(entriesOf(mcpServers, mcp.toEntry))};

export default (pi) => {
  for (const [name, server] of Object.entries(servers)) pi.registerMcpServer?.(name, server);
};
`;
  return ['--extension', installByContent(installFile, 'muster-pi-mcp.js', extension)];
}
