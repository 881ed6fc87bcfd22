/** `local` is the project's .mcp.json, `global` the agent's user config, and `session` no file at all. */
export type McpScope = 'local' | 'global' | 'session';

/** What every agent takes as a server's name. */
export const MCP_NAME = /^[A-Za-z0-9][\w-]{0,63}$/;

export interface McpDefinition {
  transport: 'stdio' | 'http' | 'sse';
  description?: string;
  command?: string;
  args: string[];
  env: Record<string, string>;
  cwd?: string;
  url?: string;
  headers: Record<string, string>;
}

/** A server as clients see it: whatever may be secret is `HIDDEN`. */
export interface CatalogueServer extends McpDefinition {
  name: string;
  isPooled: boolean;
  /** Anyone on the machine can read a process's arguments. */
  hasSecretArgument: boolean;
}

export interface Attachment {
  name: string;
  /** `config` is an `mcps` list of the session's tool or group in config.toml. */
  scope: McpScope | 'config';
  /** False for an entry that someone else wrote, which Muster never changes. */
  isOwn: boolean;
  /** It is in the agent's user config, but for this folder alone. */
  isForFolder?: boolean;
}

export interface SessionServers {
  attachments: Attachment[];
  /** The scopes that this session's tool can take, the default first. */
  scopes: McpScope[];
  files: { local: string; global?: string };
  /** It runs with other servers than it would get now. */
  needsRestart: boolean;
  /** Files that cannot be read, and servers that are no longer defined. */
  problems: string[];
}

export interface AttachmentChange {
  sessionId: string;
  title: string;
  scopes: McpScope[];
  /** The files that were written. */
  files: string[];
  isChanged: boolean;
  /** Every place that the session now gets the server from. */
  attachments: Attachment[];
  applies: 'restarted' | 'after-turn' | 'next-start' | 'needs-restart' | 'already';
}

export interface ServerReport {
  name?: string;
  version?: string;
  tools: { name: string; description?: string }[];
}

export interface FoundServer {
  name: string;
  /** The agent whose config has it. Absent for a file that the user named. */
  agent?: string;
  file: string;
  summary: string;
  outcome: 'new' | 'imported' | 'present' | 'skipped';
  /** Why it is skipped. */
  reason?: string;
}

export interface PooledProcess {
  name: string;
  state: 'starting' | 'running' | 'stopped' | 'failed';
  pid?: number;
  sessions: number;
  restarts: number;
  /** Why it last failed. */
  error?: string;
}

/** The command line or the address, to show. */
export function targetOf({ transport, command, args, url }: McpDefinition): string {
  return transport === 'stdio' ? [command, ...args].join(' ') : (url ?? '');
}
