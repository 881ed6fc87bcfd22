import { setTimeout as sleep } from 'node:timers/promises';
import type { ControlClient, TmuxAddress } from './control-client.ts';
import { dismiss, ownClients } from './doorway.ts';
import { signalProcess } from './signal.ts';

/** This flag tells an engine's clients from those of someone who attached by hand. */
const ENGINE_CLIENT_PID = '#{?#{m:*pause-after=5*,#{client_flags}},#{client_pid},}';
const MAX_ROUNDS = 100;
const ROUND_MS = 5;

/** Ends the clients of an engine that crashed. One that had output to pass on would wait for a reader forever. */
export function endStrayClients({ socket }: TmuxAddress, client: ControlClient): Promise<void> {
  const list = (): Promise<number[]> =>
    client.run([['list-clients', '-F', ENGINE_CLIENT_PID]], ([lines = []]) =>
      lines.map(Number).filter((pid) => pid > 0 && !ownClients(socket).some((own) => own.pid === pid)),
    );
  return dismiss(socket, async () => {
    for (let round = 0; round < MAX_ROUNDS; round++) {
      const strays = await list();
      if (strays.length === 0) return;
      for (const pid of strays) signalProcess(pid, 'SIGKILL');
      await sleep(ROUND_MS);
    }
  });
}
