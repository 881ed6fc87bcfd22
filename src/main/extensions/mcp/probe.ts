import { homedir } from 'node:os';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { version } from '../../../client/install.ts';
import type { ParsedInput } from '../../../shared/contract.ts';
import { MusterError } from '../../../shared/errors.ts';
import type { ServerReport } from '../../../shared/mcp.ts';
import { oneLine } from '../../agents/text.ts';
import { redact } from '../../config/mcp-secrets.ts';
import type { Services } from '../../sessions/services.ts';
import { isPooled, requireServer } from './catalogue.ts';
import { pooledSpec, remoteSpec } from './launchers.ts';
import { holdHttpServer } from './pool/client.ts';
import { installPool } from './pool/install.ts';
import { explain, openUpstream } from './pool/upstream.ts';
import { resolveServer } from './resolve.ts';

const MAX_PAGES = 100;

/** Connects as an agent would, to a process of its own, and lists the tools. */
export async function probeServer(
  services: Services,
  { name, cwd, callerEnv, timeoutMs }: ParsedInput<'mcp.test'>,
  hungUp: AbortSignal | undefined,
): Promise<ServerReport> {
  const config = services.config.current;
  const baseEnv = await services.environment.get(callerEnv);
  const server = resolveServer(name, requireServer(config, name), baseEnv);
  const spec =
    server.transport !== 'stdio'
      ? await remoteSpec(services, name, server, baseEnv)
      : isPooled(config, name)
        ? await pooledSpec(services, name, server)
        : { name, key: '', baseEnv, server: { ...server, cwd: server.cwd ?? cwd ?? homedir() } };
  const client = new Client({ name: 'muster', version });
  const late = AbortSignal.timeout(timeoutMs);
  const signal = AbortSignal.any([late, services.closing, ...(hungUp ? [hungUp] : [])]);
  const options = { timeout: timeoutMs + 1000 };
  const shown = (text: string | undefined): string | undefined => text && oneLine(redact(text, server), 300);

  const hold = spec.starter && holdHttpServer(installPool(services.paths).program, spec);

  async function list(): Promise<ServerReport> {
    await hold;
    await client.connect(upstream.transport, options);
    const tools: ServerReport['tools'] = [];
    let cursor: string | undefined;
    for (let page = 0; client.getServerCapabilities()?.tools && page < MAX_PAGES; page++) {
      const listed = await client.listTools({ cursor }, options);
      tools.push(
        ...listed.tools.map((tool) => ({
          name: shown(tool.name) ?? '',
          description: shown(tool.description),
        })),
      );
      if (!(cursor = listed.nextCursor)) break;
    }
    const info = client.getServerVersion();
    return { name: shown(info?.name), version: shown(info?.version), tools };
  }

  const upstream = openUpstream(spec);
  try {
    const aborted = new Promise<never>((_, reject) =>
      signal.addEventListener('abort', () => reject(signal.reason)),
    );
    return await Promise.race([list(), aborted]);
  } catch (error) {
    const cause = late.aborted
      ? `it gave no answer within ${timeoutMs / 1000} s`
      : (upstream.ending() ?? explain(error, server));
    throw new MusterError(
      late.aborted ? 'TIMEOUT' : 'MCP_NOT_AVAILABLE',
      `The MCP server "${name}" does not work: ${cause}`,
    );
  } finally {
    await upstream.close();
    void hold?.then(
      (socket) => socket?.destroy(),
      () => {},
    );
  }
}
