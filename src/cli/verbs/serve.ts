import { isEngineRunning } from '../../client/reach.ts';
import { MusterError } from '../../shared/errors.ts';
import { done, shortPath } from '../output/text.ts';
import { verb } from '../verb.ts';

export const serve = verb({
  name: 'serve',
  summary: 'Run the engine in the foreground, without a window',
  details:
    'Other commands start one on demand, so this is for servers and service managers. It does not exit when idle. Ctrl+C ends it, as does opening the app; sessions run on.',
  examples: ['muster serve'],
  managesEngine: true,
  async run(_, { paths, call, tell }) {
    if (await isEngineRunning(paths)) {
      const { pid, mode } = await call('engine.info', {});
      throw new MusterError(
        'ALREADY_EXISTS',
        `An engine is already running for ${shortPath(paths.root)} (${mode}, pid ${pid}). "muster shutdown" ends it and leaves the sessions running.`,
      );
    }
    const { runEngineInForeground } = await import('../../client/foreground.ts');
    await runEngineInForeground(paths, (pid) =>
      tell(`Serving ${shortPath(paths.root)} (pid ${pid}). Ctrl+C ends the engine; sessions run on.`),
    );
    return done('The engine has ended.', {});
  },
});
