import { join } from 'node:path';
import type { Environment } from '../../system/environment.ts';
import { type LaunchServer, mapTexts, type McpWiring, symbolOf } from '../mcp.ts';
import { conversations } from './conversations.ts';

/** Of two extensions with a server of one name, the first in the alphabet wins. Outside Muster that must not be ours. */
export const extensionFor = (name: string): string =>
  `with-muster-${symbolOf(name).toLowerCase().replaceAll('_', '-')}`;

const variableFor = (name: string, kind: 'COMMAND' | 'URL'): string =>
  `GEMINI_CLI_MUSTER_MCP_${kind}_${symbolOf(name)}`;

export const mcp: McpWiring = {
  userConfig: (env) => ({
    path: join(conversations.folder(env), 'settings.json'),
    format: 'json',
    key: 'mcpServers',
  }),
  toEntry: (server) => ('url' in server ? { type: 'http', url: server.url } : { command: server.command }),
  fromEntry(entry) {
    if (entry.authProviderType) throw new Error('it signs in through Google');
    const { httpUrl, ...rest } = mapTexts(entry, (text) => text.replace(/\$([A-Z_][A-Z\d_]*)\b/g, '${$1}'));
    return httpUrl ? { ...rest, url: httpUrl, type: 'http' } : rest;
  },
  // No flag adds a server. Gemini passes over one with neither command nor address, as this is in any other run.
  installedFor(name) {
    const manifest = {
      name: extensionFor(name),
      version: '1.0.0',
      description: 'Gives an MCP server to the Muster sessions that have it attached. It is safe to delete.',
      mcpServers: {
        [name]: {
          command: `\${${variableFor(name, 'COMMAND')}:-}`,
          url: `\${${variableFor(name, 'URL')}:-}`,
        },
      },
    };
    return {
      path: `extensions/${manifest.name}`,
      files: { 'gemini-extension.json': `${JSON.stringify(manifest, null, 2)}\n` },
    };
  },
};

export function serverVariables(servers: LaunchServer[]): Environment {
  return Object.fromEntries(
    servers.map((server) =>
      'url' in server
        ? [variableFor(server.name, 'URL'), server.url]
        : [variableFor(server.name, 'COMMAND'), server.command],
    ),
  );
}
