import { createServer } from 'node:net';
import type { PortRange } from '../../shared/worktree.ts';
import type { Parts } from './context.ts';
import { errorCode } from '../system/files.ts';

const LAST_PORT = 65_535;

function isTaken(port: number, host: string): Promise<boolean> {
  return new Promise((resolve) => {
    const server = createServer((socket) => socket.destroy());
    server.once('error', (error) => resolve(errorCode(error) === 'EADDRINUSE'));
    server.listen(port, host, () => server.close(() => resolve(false)));
  });
}

/** Ports that no other worktree has and nothing listens on. Record them before the next `await`. */
export async function freePorts({ everyProfile, config }: Parts): Promise<PortRange | undefined> {
  const { first_port: start, port_count: count } = config.current.worktree;
  for (let first = start; count > 0 && first + count - 1 <= LAST_PORT; first += count) {
    const last = first + count - 1;
    const isGiven = (): boolean =>
      everyProfile()
        .flatMap(({ registry }) => registry.data.worktrees)
        .some(({ ports }) => ports && ports.first <= last && first <= ports.last);
    if (isGiven()) continue;
    const ports = Array.from({ length: count }, (_, offset) => first + offset);
    const taken = await Promise.all(
      ports.flatMap((port) => [isTaken(port, '127.0.0.1'), isTaken(port, '::1')]),
    );
    if (!taken.includes(true) && !isGiven()) return { first, last };
  }
  return undefined;
}
