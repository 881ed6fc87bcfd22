import { type HomePaths, profileOf } from '../../client/home.ts';
import { DEFAULT_PROFILE } from '../../shared/profile.ts';
import type { OpenStore } from '../registry/registry-file.ts';
import { installLauncher } from '../sessions/own-command.ts';
import { loginPartOf } from '../system/environment.ts';
import { openLog } from '../system/log.ts';
import type { DesktopShell, Engine } from './engine-api.ts';
import { openSharedParts } from './parts.ts';
import { Profiles } from './profiles.ts';
import { type RunningProfile, runProfile } from './run-profile.ts';
import { ShownProfile } from './shown-profile.ts';
import { listen } from './socket-server.ts';
import type { HomeLock } from './take-home.ts';
import { withRemotes } from './with-remotes.ts';

export interface EngineOptions {
  paths: HomePaths;
  /** Released as the engine closes. */
  lock: HomeLock;
  /** electron-store in the app; its base class, conf, without a window. Called at the first write. */
  openStore: OpenStore;
  /** Given by the app. Without it the engine is headless, and yields to an opening app. */
  desktop?: DesktopShell;
  /** The engine has closed itself, after a shutdown or a hand-over, and the process should end. */
  onClosed(): void;
}

/** What is about the whole home works even if the request names a profile that is not there. */
const HOME_WIDE = /^(profile\..*|engine\.(shutdown|handOver))$/;

export async function startEngine({
  paths,
  lock,
  openStore,
  desktop,
  onClosed,
}: EngineOptions): Promise<Engine> {
  const { log, close: closeLog } = openLog(paths.logs);
  process.on('uncaughtExceptionMonitor', (err) => log.error({ err }, 'uncaught exception'));
  process.on('unhandledRejection', (err) => log.error({ err }, 'unhandled rejection'));
  installLauncher(paths);
  const shared = openSharedParts({
    paths,
    log,
    openStore,
    // A headless engine has the variables of whichever command happened to start it, which are not for all sessions.
    baseEnvironment: desktop ? process.env : loginPartOf(process.env),
    everyProfile: () => profiles.all().map(({ parts }) => parts),
  });
  const exitSoon = (): void => void setImmediate(() => void close().then(onClosed));
  const profiles: Profiles = new Profiles(paths, (name) =>
    runProfile(name, shared, {
      desktop,
      exitSoon,
      profiles,
      showProfile: (wanted) => shown.switchTo(wanted),
    }),
  );
  profiles.openAll();
  const shown = new ShownProfile(profiles, desktop, profileOf());
  const remotes = withRemotes(shared, shown, !!desktop);

  function route(operation: string, profile: string | undefined): RunningProfile {
    const isHomeWide = HOME_WIDE.test(operation) || (operation === 'engine.info' && !profiles.find(profile));
    return remotes.routing(profiles.get(isHomeWide ? DEFAULT_PROFILE : profile));
  }
  const server = await listen(paths.engineSocket, route);
  log.info({ mode: desktop ? 'desktop' : 'headless' }, 'engine started');

  let closing: Promise<void> | undefined;
  function close(): Promise<void> {
    return (closing ??= (async () => {
      server.stopAccepting();
      remotes.close();
      shared.history.close();
      await Promise.all(profiles.all().map((profile) => profile.close()));
      shared.config.close();
      await server.close();
      log.info('engine closed');
      await closeLog();
      lock.release();
    })());
  }

  return {
    ...remotes.api,
    hasWork: () => remotes.hasWork() || profiles.all().some((profile) => profile.hasWork()),
    lastClientAt: server.lastClientAt,
    close,
  };
}
