import type { LaunchRequest } from '../adapter.ts';
import { inlineToml } from './hook-config.ts';

/** A little more than the longest wait that the tools allow. Codex's default is a minute. */
const TOOL_TIMEOUT_SECONDS = 3660;

/**
 * A `-c` override that adds Muster's MCP server, since Codex's sandbox keeps commands from the engine's socket.
 * Codex takes no skill at launch, so the server's instructions carry it.
 */
export function mcpOverride({ command, variables }: NonNullable<LaunchRequest['teamwork']>): string {
  const server = {
    command,
    args: ['mcp-server'],
    env_vars: variables,
    tool_timeout_sec: TOOL_TIMEOUT_SECONDS,
  };
  return `mcp_servers.muster=${inlineToml(server)}`;
}
