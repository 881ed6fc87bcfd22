import { setMaxListeners } from 'node:events';
import type { HomePaths } from '../../client/home.ts';
import type { Call } from '../../shared/contract.ts';
import { MusterError } from '../../shared/errors.ts';
import { recogniseGuests } from '../outside/guests.ts';
import type { OpenStore } from '../registry/registry.ts';
import { Recovery } from '../sessions/recovery.ts';
import { viewTerminal } from '../sessions/view-terminal.ts';
import { loginPartOf } from '../system/environment.ts';
import { ensurePrivateFolder } from '../system/files.ts';
import { openLog } from '../system/log.ts';
import { createDispatcher, type Dispatch } from './dispatcher.ts';
import type { Engine } from './engine-api.ts';
import { agentHandlers } from './handlers/agents.ts';
import { engineHandlers } from './handlers/engine.ts';
import { groupHandlers } from './handlers/groups.ts';
import { messageHandlers } from './handlers/messages.ts';
import { sessionChanges } from './handlers/session-changes.ts';
import { sessionInput } from './handlers/session-input.ts';
import { sessionQueries } from './handlers/session-queries.ts';
import { sessionSettings } from './handlers/session-settings.ts';
import { openParts } from './parts.ts';
import { Publisher } from './publisher.ts';
import { listen } from './socket-server.ts';
import { takeHome } from './take-home.ts';

export interface EngineOptions {
  paths: HomePaths;
  /** electron-store in the app; its base class, conf, without a window. Called at the first write. */
  openStore: OpenStore;
  /** Given by the app. Without it the engine is headless, and yields to an opening app. */
  desktop?: { show(sessionId?: string): void };
  /** The engine has closed itself, after a shutdown or a hand-over, and the process should end. */
  onClosed(): void;
}

/** The engine is crash-only, so closing need not wait for what is slow. */
const CLOSE_DEADLINE_MS = 8000;

/** Resolves to null when another engine keeps the home. A second app has then shown the first one's window. */
export async function startEngine({
  paths,
  openStore,
  desktop,
  onClosed,
}: EngineOptions): Promise<Engine | null> {
  for (const folder of [paths.root, paths.sockets, paths.logs, paths.spool, paths.output, paths.runtime]) {
    ensurePrivateFolder(folder);
  }
  const lock = await takeHome(paths, !!desktop);
  if (!lock) return null;

  const { log, close: closeLog } = openLog(paths.logs);
  process.on('uncaughtExceptionMonitor', (err) => log.error({ err }, 'uncaught exception'));
  process.on('unhandledRejection', (err) => log.error({ err }, 'unhandled rejection'));
  const closer = new AbortController();
  setMaxListeners(0, closer.signal);
  // A headless engine has the variables of whichever command happened to start it, which are not for all sessions.
  const parts = openParts({
    paths,
    log,
    closing: closer.signal,
    openStore,
    baseEnvironment: desktop ? process.env : loginPartOf(process.env),
  });
  const { registry, lifecycle } = parts;
  const publisher = new Publisher(parts);
  const guests = recogniseGuests(parts);
  const recovery = new Recovery(parts, lifecycle);
  const recovered = recovery
    .run()
    .catch((err) => log.error({ err }, 'could not recover all sessions'))
    .then(() => {
      parts.mailbox.courier.start();
      parts.startQueue.start();
    });

  const { dispatch: dispatchNow, drained } = createDispatcher(parts, {
    ...engineHandlers(parts, publisher, {
      desktop,
      exitSoon: () => setImmediate(() => void close().then(onClosed)),
    }),
    ...sessionChanges(parts),
    ...sessionQueries(parts),
    ...sessionInput(parts),
    ...sessionSettings(parts),
    ...groupHandlers(parts),
    ...agentHandlers(parts),
    ...messageHandlers(parts),
  });
  let closing: Promise<void> | undefined;
  const dispatch: Dispatch = async (...request) => {
    await recovered;
    if (closing) throw new MusterError('ENGINE_UNAVAILABLE', 'Muster is closing. Try again.');
    return dispatchNow(...request);
  };
  const subscribe: Engine['subscribe'] = (listener) => publisher.pushed.add(listener);
  const server = await listen(paths.engineSocket, { dispatch, subscribe });
  log.info({ mode: desktop ? 'desktop' : 'headless' }, 'engine started');

  async function finishWork(): Promise<void> {
    await recovered;
    recovery.close();
    guests.close();
    await drained();
    await parts.mailbox.courier.close();
    await lifecycle.close();
    parts.spool.close();
    await registry.saved();
    await parts.hosts.close();
  }

  function close(): Promise<void> {
    return (closing ??= (async () => {
      server.stopAccepting();
      closer.abort();
      const deadline = new Promise((resolve) => setTimeout(resolve, CLOSE_DEADLINE_MS).unref());
      await Promise.race([finishWork(), deadline]).catch((err) =>
        log.error({ err }, 'could not close cleanly'),
      );
      parts.config.close();
      parts.database.close();
      await server.close();
      log.info('engine closed');
      await closeLog();
      lock?.release();
    })());
  }

  return {
    call: ((name, input) => dispatch(name, input)) as Call,
    subscribe,
    viewTerminal: (terminalId, size, sink) =>
      recovered.then(() => viewTerminal(lifecycle, terminalId, size, sink)),
    hasWork: () => registry.data.sessions.some(({ launch, cutOff, queued }) => launch ?? cutOff ?? queued),
    lastClientAt: server.lastClientAt,
    close,
  };
}
