import { pause } from '../client/reach.ts';
import { MusterError } from '../shared/errors.ts';

const EXIT_DEADLINE_MS = 30_000;

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

export async function untilEngineEnded(pid: number): Promise<void> {
  for (const deadline = Date.now() + EXIT_DEADLINE_MS; isAlive(pid); await pause(10)) {
    if (Date.now() > deadline) {
      throw new MusterError(
        'ENGINE_UNAVAILABLE',
        `The engine does not end. Run "kill -9 ${pid}"; nothing is lost.`,
      );
    }
  }
}
