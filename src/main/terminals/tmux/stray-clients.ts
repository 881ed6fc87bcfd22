import { execFile } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { REPLY_DEADLINE_MS } from '../errors.ts';
import { type TmuxAddress, TOO_LATE } from './control-client.ts';
import { dismiss, ownClients } from './doorway.ts';
import { signalProcess } from './signal.ts';

/** This flag tells an engine's clients from those of someone who attached by hand. */
const ENGINE_CLIENT_PID = '#{?#{m:*pause-after=5*,#{client_flags}},#{client_pid},}';
const MAX_ROUNDS = 100;
const ROUND_MS = 5;

/** A server that refuses has no session, or is on its way out. Either way it has no clients to name. */
function engineClients({ executable, socket }: TmuxAddress): Promise<number[]> {
  const args = ['-N', '-S', socket, 'list-clients', '-F', ENGINE_CLIENT_PID];
  return new Promise((resolve, reject) => {
    execFile(
      executable,
      args,
      { env: {}, timeout: REPLY_DEADLINE_MS, killSignal: 'SIGKILL' },
      (error, stdout) =>
        error?.killed ? reject(new Error(TOO_LATE)) : resolve(stdout.split('\n').map(Number).filter(Boolean)),
    );
  });
}

/**
 * Ends the clients of an engine that crashed. One that had output to pass on would wait for a reader forever.
 * Call it before a control client connects, whose handshake their leaving could otherwise fall into.
 */
export function endStrayClients(address: TmuxAddress): Promise<void> {
  const isStray = (pid: number): boolean => !ownClients(address.socket).some((own) => own.pid === pid);
  return dismiss(address.socket, async () => {
    for (let round = 0; round < MAX_ROUNDS; round++) {
      const strays = (await engineClients(address)).filter(isStray);
      if (strays.length === 0) return;
      for (const pid of strays) signalProcess(pid, 'SIGKILL');
      await sleep(ROUND_MS);
    }
  });
}
