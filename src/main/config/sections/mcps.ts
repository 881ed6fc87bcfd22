import { z } from 'zod';

const text = z
  .union([z.string(), z.number(), z.boolean()], { error: 'must be text, in quotes' })
  .transform(String)
  .refine((value) => !value.includes('\0'), 'must not contain a NUL character');
const optionalText = text.transform((value) => value.trim() || undefined).optional();
const list = z.array(text, { error: 'must be a list, such as ["a", "b"]' }).default([]);

/** Other programs have several spellings of streamable HTTP. */
const transport = z
  .string()
  .transform(
    (value) =>
      value
        .trim()
        .toLowerCase()
        .replace(/^streamable[-_]?/, '') || undefined,
  )
  .pipe(z.enum(['stdio', 'http', 'sse'], { error: 'must be "stdio", "http" or "sse"' }).optional())
  .optional();

const variables = z
  .record(z.string().regex(/^[A-Za-z_]\w*$/, 'is not a valid variable name'), text)
  .default({});

const address = optionalText.refine(
  (url) => !url || url.startsWith('${') || /^https?:\/\/[^\s/]\S*$/i.test(url),
  'must begin with http:// or https://, and hold no space',
);

/** The program that serves a `url` on this machine. */
const httpServer = z.object({
  command: optionalText,
  args: list,
  env: variables,
  /** In milliseconds. */
  startup_timeout: z.int().min(0).max(600_000).optional(),
  health_check: address,
});

/** One `[mcps.NAME]`. A value may hold `${VARIABLE}` or `${VARIABLE:-default}`. */
export const mcpServerSchema = z
  .object({
    description: optionalText,
    command: optionalText,
    args: list,
    env: variables,
    cwd: optionalText,
    server: httpServer.optional(),
    url: address,
    headers: z
      .record(
        z.string().regex(/^[\w!#$%&'*+.^`|~-]+$/, 'is not a valid header name'),
        text.refine((value) => /^[\t\x20-\x7e\xa0-\xff]*$/.test(value), 'must be one line of Latin text'),
      )
      .default({}),
    transport,
    /** What `.mcp.json` calls the transport. */
    type: transport,
  })
  .transform((server) => ({
    ...server,
    transport: server.transport ?? server.type ?? (server.url ? ('http' as const) : ('stdio' as const)),
  }))
  .refine((server) => server.transport !== 'stdio' || server.command, 'needs a command, or a url')
  .refine((server) => server.transport === 'stdio' || server.url, 'needs a url');

/** The top-level keys that are about MCP servers. */
export const mcpKeys = {
  mcps: z.record(z.string(), mcpServerSchema).default({}),
  mcp_pool: z
    .object({
      enabled: z.boolean().default(false),
      pool_all: z.boolean().default(false),
      pool_mcps: list,
      exclude_mcps: list,
    })
    .prefault({}),
  /** `user` is agent-deck's second word for the agent's own config. */
  mcp_default_scope: z
    .string()
    .trim()
    .toLowerCase()
    .default('local')
    .pipe(
      z.enum(['local', 'global', 'user', 'session', ''], { error: 'must be "local", "session" or "global"' }),
    )
    .transform((scope) => (scope === 'user' ? 'global' : scope || 'local')),
  manage_mcp_json: z.boolean().default(true),
};
