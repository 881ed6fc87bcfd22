import type { Socket } from 'node:net';
import { messageOf, MusterError } from '../../../../shared/errors.ts';
import type { PooledProcess } from '../../../../shared/mcp.ts';
import type { Services } from '../../../sessions/services.ts';
import { connectIfListening } from '../../../../client/connect.ts';
import { isPooled, requirePoolable, requireServer } from '../catalogue.ts';
import { pooledSpec } from '../launchers.ts';
import { resolveServer } from '../resolve.ts';
import { ask, joinPool } from './client.ts';
import { installPool, poolSockets } from './install.ts';
import { STATUS, STOP } from './protocol.ts';

const ANSWER_DEADLINE_MS = 10_000;

async function askEveryPool({ paths }: Services, method: string, params?: object): Promise<PooledProcess[]> {
  const answers = poolSockets(paths).map(async (path) => {
    const socket = await connectIfListening(path);
    socket?.setTimeout(ANSWER_DEADLINE_MS, () => socket.destroy());
    const answer =
      socket &&
      (await ask<{ servers: PooledProcess[] }>(socket, method, params).finally(() => socket.destroy()));
    return answer?.servers ?? [];
  });
  return (await Promise.all(answers)).flat();
}

export async function poolStatus(services: Services): Promise<PooledProcess[]> {
  const config = services.config.current;
  const known = await askEveryPool(services, STATUS);
  const idle = Object.keys(config.mcps)
    .filter((name) => isPooled(config, name) && !known.some((server) => server.name === name))
    .map((name) => ({ name, state: 'stopped' as const, sessions: 0, restarts: 0 }));
  return [...known, ...idle].sort((a, b) => a.name.localeCompare(b.name));
}

/** The engine stays connected in a session's place, so the server cannot outlive both it and the sessions. */
export async function startPooled(services: Services, name: string): Promise<void> {
  const config = services.config.current;
  const written = requireServer(config, name);
  requirePoolable(name, written);
  if (!isPooled(config, name)) {
    throw new MusterError(
      'INVALID_OPERATION',
      `"${name}" is not pooled, so each session starts its own. "muster mcp pool ${name} on" shares one.`,
    );
  }
  const spec = await pooledSpec(
    services,
    name,
    resolveServer(name, written, await services.environment.get()),
  );
  const socket: Socket = await joinPool(installPool(services.paths), spec, true).catch((error) => {
    throw new MusterError('MCP_NOT_AVAILABLE', messageOf(error));
  });
  socket.resume().unref();
  services.closing.addEventListener('abort', () => socket.destroy());
}

export async function stopPooled(services: Services, name: string): Promise<void> {
  if ((await askEveryPool(services, STOP, { name })).length > 0) return;
  requireServer(services.config.current, name);
  throw new MusterError('NOT_FOUND', `"${name}" is not running in the pool.`);
}
