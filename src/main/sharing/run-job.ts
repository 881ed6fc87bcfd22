import { once } from 'node:events';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import type { Outcome } from '../../shared/bridge.ts';
import { MusterError } from '../../shared/errors.ts';
import { Serial } from '../system/serial.ts';
import type { Jobs } from './worker.ts';

const turns = new Serial();

/** Runs a job in a thread of its own, which takes its memory with it. One at a time, as each may hold a large file. */
export function runJob<Name extends keyof Jobs>(
  name: Name,
  input: Parameters<Jobs[Name]>[0],
): Promise<Awaited<ReturnType<Jobs[Name]>>> {
  return turns.run('job', async () => {
    const worker = new Worker(join(import.meta.dirname, 'sharing-worker.cjs'), {
      workerData: { name, input },
    });
    try {
      const [outcome] = (await once(worker, 'message')) as [Outcome<never>];
      if ('error' in outcome) throw new MusterError(outcome.error.code, outcome.error.message);
      return outcome.value;
    } finally {
      void worker.terminate();
    }
  });
}
