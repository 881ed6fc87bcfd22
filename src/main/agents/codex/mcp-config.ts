import { join } from 'node:path';
import { z } from 'zod';
import type { LaunchRequest } from '../adapter.ts';
import { commandOrUrl, type Entry, type McpWiring } from '../mcp.ts';
import { conversations } from './conversations.ts';
import { inlineToml } from './hook-config.ts';

const OFF = { command: 'false', enabled: false };
/** Its terminal app serves tools that read and prompt other conversations, unless a server has these names. */
export const OWN_SERVERS_OFF = { codex_tui: OFF, codex_worktrees: OFF };

/** A little more than the longest wait that the tools allow. Codex's default is a minute. */
const TOOL_TIMEOUT_SECONDS = 3660;

/**
 * A `-c` override that adds Muster's MCP server, since Codex's sandbox keeps commands from the engine's socket.
 * Codex takes no skill at launch, so the server's instructions carry it.
 */
export function mcpOverride(
  { command, variables }: NonNullable<LaunchRequest['teamwork']>,
  isApproved: boolean,
): string {
  const server = {
    command,
    args: ['mcp-server'],
    env_vars: variables,
    tool_timeout_sec: TOOL_TIMEOUT_SECONDS,
    ...(isApproved && { default_tools_approval_mode: 'approve' }),
  };
  return `mcp_servers.muster=${inlineToml(server)}`;
}

/** Codex's default is too short for a server that `npx` must download first. */
const STARTUP_TIMEOUT_SECONDS = 60;

const foreignSchema = z.object({
  env: z.record(z.string(), z.unknown()).optional(),
  env_vars: z.array(z.string()).default([]),
  http_headers: z.record(z.string(), z.unknown()).optional(),
  env_http_headers: z.record(z.string(), z.string()).default({}),
  bearer_token_env_var: z.string().optional(),
});

export const mcp: McpWiring = {
  userConfig: (env) => ({
    path: join(conversations.folder(env), 'config.toml'),
    format: 'toml',
    key: 'mcp_servers',
  }),
  mergesWith: '.codex/config.toml',
  toEntry: (server) => ({ ...commandOrUrl(server), startup_timeout_sec: STARTUP_TIMEOUT_SECONDS }),
  fromEntry(entry) {
    const { env, env_vars, http_headers, env_http_headers, bearer_token_env_var } =
      foreignSchema.parse(entry);
    const references = (pairs: [string, string][]): Entry =>
      Object.fromEntries(pairs.map(([name, variable]) => [name, `\${${variable}}`]));
    return {
      ...entry,
      env: { ...references(env_vars.map((name) => [name, name])), ...env },
      headers: {
        ...http_headers,
        ...references(Object.entries(env_http_headers)),
        ...(bearer_token_env_var && { Authorization: `Bearer \${${bearer_token_env_var}}` }),
      },
    };
  },
};

export function serverArgs({ mcpServers = [] }: LaunchRequest): string[] {
  return mcpServers.flatMap((server) => [
    '-c',
    `mcp_servers.${server.name}=${inlineToml({ ...mcp.toEntry(server), enabled: true })}`,
  ]);
}
