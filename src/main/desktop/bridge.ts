import { ipcMain } from 'electron';
import type { HomePaths } from '../../client/home.ts';
import { IPC, type Outcome } from '../../shared/bridge.ts';
import type { Input, OperationName } from '../../shared/contract.ts';
import { MusterError, toWindowError } from '../../shared/errors.ts';
import type { Engine } from '../engine/engine-api.ts';
import { serveTerminalPorts } from './terminal-port.ts';
import type { MainWindow } from './window.ts';

/** Connects the page to the engine and to the desktop. The page's requests wait for the engine to start. */
export async function serveBridge(
  starting: Promise<Engine>,
  window: MainWindow,
  paths: HomePaths,
): Promise<void> {
  function serve(channel: string, run: (name: string, input: unknown) => Promise<unknown>): void {
    ipcMain.handle(channel, async (event, name: unknown, input: unknown): Promise<Outcome<unknown>> => {
      try {
        if (!window.sent(event)) throw new MusterError('INVALID_OPERATION', "Only Muster's window may ask.");
        return { value: await run(String(name), input) };
      } catch (error) {
        return { error: toWindowError(error) };
      }
    });
  }

  serveTerminalPorts(starting, (event) => window.sent(event));

  const connected = starting.then((engine) => {
    engine.subscribe((push) => window.send(push));
    // It fails only while the engine closes.
    window.on('watch', (sessionId) => void engine.call('session.watch', { sessionId }).catch(() => {}));
    return engine;
  });
  // The engine checks both the name and the input.
  serve(IPC.call, async (name, input) =>
    (await connected).call(name as OperationName, input as Input<OperationName>),
  );

  // Loaded after the engine, which has then paid for zod.
  const operations = connected.then(() => import('./operations.ts'));
  serve(IPC.desktop, async (name, input) => (await operations).runOperation(name, input, { window, paths }));
  await operations;
}
