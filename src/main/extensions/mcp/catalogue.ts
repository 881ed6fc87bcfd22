import { type ConfigEdit, type ConfigTable, HIDDEN, valueAt } from '../../../shared/config.ts';
import type { ParsedInput } from '../../../shared/contract.ts';
import { AdvisedError, MusterError } from '../../../shared/errors.ts';
import { type CatalogueServer, MCP_NAME, type McpDefinition } from '../../../shared/mcp.ts';
import type { ConfigFile } from '../../config/config-file.ts';
import { editConfig } from '../../config/edit-config.ts';
import { isSecretArgument, withMcpSecretsKept, withoutMcpSecrets } from '../../config/mcp-secrets.ts';
import type { Config } from '../../config/schema.ts';
import { withCommandSplit } from './resolve.ts';

/** Muster's own server goes by this name. */
const RESERVED = 'muster';

export const isUsableName = (name: string): boolean => MCP_NAME.test(name) && name !== RESERVED;

export function findServer({ mcps }: Config, name: string): McpDefinition | undefined {
  const written = Object.hasOwn(mcps, name) ? mcps[name] : undefined;
  if (!written) return undefined;
  const { type: _, server: __, ...server } = written;
  return withCommandSplit(server);
}

export function requireServer(config: Config, name: string): McpDefinition {
  const server = findServer(config, name);
  if (server) return server;
  const known = Object.keys(config.mcps).join(', ');
  throw new AdvisedError('MCP_NOT_AVAILABLE', `There is no MCP server "${name}" in config.toml.`, {
    command: known ? `Choose from: ${known}.` : 'Add it with "muster mcp add", or run "muster mcp import".',
    window: 'Add it under MCP servers in Settings.',
  });
}

export function requireUsableName(name: string): void {
  if (isUsableName(name)) return;
  const cause =
    name === RESERVED ? "is the name of Muster's own" : 'may hold only letters, digits, "_" and "-"';
  throw new MusterError(
    'INVALID_INPUT',
    `"${name}" cannot name an MCP server: it ${cause}. Rename the server.`,
  );
}

export function isPooled(config: Config, name: string): boolean {
  const { enabled, pool_all, pool_mcps, exclude_mcps } = config.mcp_pool;
  const isChosen = pool_all ? !exclude_mcps.includes(name) : pool_mcps.includes(name);
  return enabled && isChosen && findServer(config, name)?.transport === 'stdio';
}

export function serverView(config: Config, name: string): CatalogueServer {
  const server = requireServer(config, name);
  return {
    ...withoutMcpSecrets(server),
    name,
    isPooled: isPooled(config, name),
    hasSecretArgument: server.args.some(isSecretArgument),
  };
}

/** As config.toml holds it, without what goes without saying. */
export function tableOf(server: McpDefinition): ConfigTable {
  const { transport, description, command, args, env, cwd, url, headers } = server;
  const used =
    transport === 'stdio'
      ? { command, args, env, cwd }
      : { url, transport: transport === 'http' && url ? undefined : transport, headers };
  return Object.fromEntries(
    Object.entries({ description, ...used }).filter(([, value]) => value && Object.keys(value).length > 0),
  );
}

/** Turning the pool on for one server must not turn it on for others that a disabled section names. */
export function poolEdits(config: Config, name: string, pooled: boolean): ConfigEdit[] {
  const { enabled, pool_all, pool_mcps, exclude_mcps } = config.mcp_pool;
  const set = (key: string, value: ConfigEdit['value']): ConfigEdit => ({ key: ['mcp_pool', key], value });
  const toggle = (key: string, names: string[], isIn: boolean): ConfigEdit[] =>
    names.includes(name) === isIn
      ? []
      : [set(key, isIn ? [...names, name] : names.filter((other) => other !== name))];
  if (enabled)
    return pool_all ? toggle('exclude_mcps', exclude_mcps, !pooled) : toggle('pool_mcps', pool_mcps, pooled);
  return pooled
    ? [set('enabled', true), set('pool_mcps', [name]), ...(pool_all ? [set('pool_all', false)] : [])]
    : [];
}

export function requirePoolable(name: string, { transport }: McpDefinition): void {
  if (transport === 'stdio') return;
  throw new MusterError(
    'INVALID_OPERATION',
    `"${name}" is reached by its address, so it has no process to share.`,
  );
}

export async function saveServer(
  config: ConfigFile,
  { name, replace, pooled, ...given }: ParsedInput<'mcp.save'>,
): Promise<void> {
  requireUsableName(name);
  const old = findServer(config.current, name);
  if (old && !replace) {
    throw new AdvisedError('ALREADY_EXISTS', `There is already an MCP server "${name}".`, {
      command: 'Pass --force to replace it.',
      window: 'Choose another name.',
    });
  }
  const edited = { ...given, transport: given.transport ?? (given.url ? 'http' : 'stdio') };
  const server = old ? withMcpSecretsKept(edited, old) : edited;
  const table = tableOf(server);
  if (!table.command && !table.url)
    throw new MusterError(
      'INVALID_INPUT',
      `"${name}" needs ${server.transport === 'stdio' ? 'a command' : 'an address'}.`,
    );
  if (JSON.stringify(table).includes(HIDDEN))
    throw new MusterError(
      'INVALID_INPUT',
      `A value that was shown as ${HIDDEN} has changed or moved. Type it in full.`,
    );
  // No form has it, and an edit of the rest must not drop it.
  const starter = table.url && valueAt(config.written, ['mcps', name, 'server']);
  if (starter) table.server = starter;
  if (pooled) requirePoolable(name, server);
  await editConfig(config, [
    { key: ['mcps', name], value: table },
    ...(pooled === undefined ? [] : poolEdits(config.current, name, pooled)),
  ]);
}
