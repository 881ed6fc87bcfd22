import { z } from 'zod';
import {
  type Attachment,
  type AttachmentChange,
  type CatalogueServer,
  type FoundServer,
  MCP_NAME,
  type PooledProcess,
  type ServerReport,
  type SessionServers,
} from '../mcp.ts';
import { folder, line, nothing, session, text, timeoutMs } from './fields.ts';
import { returns } from './operation.ts';

const name = line(200).min(1, 'must not be empty');
const value = text.max(100_000);
const callerEnv = z.record(z.string(), text).optional();
const change = z.object({
  session,
  name,
  scope: z.enum(['local', 'global', 'session']).optional(),
  /** Restarts the session once its turn has ended. */
  restart: z.boolean().default(false),
});

/** The servers that a new session gets. */
export const mcpNames = z.array(name).max(100).optional();

export const mcpOperations = {
  'mcp.list': returns<CatalogueServer[]>()(nothing),
  /** With `replace`, a value that is given as it was listed keeps its secret. */
  'mcp.save': returns<CatalogueServer>()(
    z.object({
      name: z
        .string()
        .regex(MCP_NAME, 'must be at most 64 letters, digits, "_" or "-", and begin with a letter or digit'),
      replace: z.boolean().default(false),
      transport: z.enum(['stdio', 'http', 'sse']).optional(),
      description: line(1000).optional(),
      command: value.optional(),
      args: z.array(value).max(1000).default([]),
      env: z.record(z.string(), value).default({}),
      cwd: value.optional(),
      url: value.optional(),
      headers: z.record(z.string(), value).default({}),
      pooled: z.boolean().optional(),
    }),
  ),
  /** Detaches it everywhere too, and returns the files that lost it. */
  'mcp.remove': returns<{ files: string[] }>()(z.object({ name })),
  'mcp.setPooled': returns<void>()(z.object({ name, pooled: z.boolean() })),
  /** From the agents' user configs, or from `file`. Without `names`, all that are new. */
  'mcp.import': returns<{ servers: FoundServer[]; problems: string[] }>()(
    z.object({
      names: z.array(name).optional(),
      file: folder.optional(),
      dryRun: z.boolean().default(false),
    }),
  ),
  /** Starts or calls the server, lists its tools and ends it again. */
  'mcp.test': returns<ServerReport>()(
    z.object({ name, cwd: folder.optional(), callerEnv, timeoutMs: timeoutMs.default(60_000) }),
  ),

  'mcp.attached': returns<SessionServers>()(z.object({ session })),
  /** Only those that Muster attached, which is quick to find out. */
  'mcp.ownAttachments': returns<Attachment[]>()(z.object({ session })),
  'mcp.attach': returns<AttachmentChange>()(change),
  'mcp.detach': returns<AttachmentChange>()(change),

  'mcp.poolStatus': returns<PooledProcess[]>()(nothing),
  /** Starts a pooled server ahead of its sessions, and keeps it for as long as this engine runs. */
  'mcp.poolStart': returns<void>()(z.object({ name })),
  /** Sessions stay connected, and their next request starts it again. */
  'mcp.poolStop': returns<void>()(z.object({ name })),
};
