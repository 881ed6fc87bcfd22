import { app } from 'electron';
import type { HomePaths } from '../../client/home.ts';
import { messageOf } from '../../shared/errors.ts';
import type { Engine } from '../engine/engine-api.ts';
import type { MainWindow } from './window.ts';

/** Waits until it listens, or a `muster shutdown` right after Quit would miss it. */
async function leaveHeadlessEngine(paths: HomePaths): Promise<void> {
  const [{ createClient }, { attemptStart }] = await Promise.all([
    import('../../client/client.ts'),
    import('../../client/headless.ts'),
  ]);
  await createClient(paths, { startEngine: (waitEnded) => attemptStart(paths, waitEnded) }).call(
    'engine.info',
    {},
  );
}

/** Quit closes the window, so that the page saves its layout, then leaves any sessions to a headless engine. */
export function handleQuit(starting: Promise<Engine>, window: MainWindow, paths: HomePaths): void {
  async function leave(): Promise<void> {
    await window.destroy();
    const engine = await starting;
    const hasWork = engine.hasWork();
    await engine.close();
    if (hasWork) await leaveHeadlessEngine(paths);
  }

  let leaving: Promise<void> | undefined;
  app.on('before-quit', (event) => {
    event.preventDefault();
    leaving ??= leave().then(
      () => app.exit(),
      (error: unknown) => {
        console.error(`Muster did not quit cleanly: ${messageOf(error)}`);
        app.exit(1);
      },
    );
  });
  // Electron quits on these by itself, until a library listens for them and ends the process outright.
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, () => app.quit());
}
