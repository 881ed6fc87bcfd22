import { existsSync } from 'node:fs';
import { isEngineRunning } from '../../client/reach.ts';
import { count } from '../../shared/numbers.ts';
import { untilEngineEnded } from '../engine-exit.ts';
import { done } from '../output/text.ts';
import { verb } from '../verb.ts';

export const shutdown = verb({
  name: 'shutdown',
  summary: 'End the engine, and the app if it is open',
  details: 'Sessions run on, and the next command picks them up again.',
  flags: { stopSessions: { help: 'stop every session too' } },
  examples: ['muster shutdown', 'muster shutdown --stop-sessions'],
  managesEngine: true,
  async run({ stopSessions }, { paths, call }) {
    const wasRunning = await isEngineRunning(paths);
    // Sessions outlive an engine, and it takes one to stop them. Their hosts listen in the sockets folder.
    if (!wasRunning && !(stopSessions && existsSync(paths.sockets))) {
      return done('No engine is running.', { was_running: false, stopped: 0 });
    }
    const { pid } = await call('engine.info', {});
    const { stopped, running } = await call('engine.shutdown', { stopSessions });
    await untilEngineEnded(pid);
    const sessions = stopSessions
      ? `Stopped ${count(stopped, 'session')}.`
      : `Left ${count(running, 'session')} running.`;
    return done(`The engine has ended. ${sessions}`, { was_running: wasRunning, stopped, running });
  },
});
