import { ipcMain, type IpcMainEvent, type MessagePortMain } from 'electron';
import { IPC } from '../../shared/bridge.ts';
import { messageOf } from '../../shared/errors.ts';
import type { FromTerminal } from '../../shared/terminal-port.ts';
import type { Engine } from '../engine/engine-api.ts';
import type { Viewer } from '../terminals/terminal-host.ts';

/** A view into a larger buffer would take all of that buffer through the port. */
function trimmed(bytes: Uint8Array): Uint8Array {
  return bytes.byteLength === bytes.buffer.byteLength ? bytes : new Uint8Array(bytes);
}

async function serve(starting: Promise<Engine>, request: unknown, port: MessagePortMain): Promise<void> {
  const post = (message: FromTerminal): void => port.postMessage(message);
  const end = (reason?: string): void => {
    post({ type: 'closed', reason });
    port.close();
  };
  let viewer: Viewer | undefined;
  let closed = false;
  // This also comes when the page reloads or its process dies.
  port.on('close', () => {
    closed = true;
    viewer?.close();
  });
  try {
    const engine = await starting;
    // Loaded after the engine, which has then paid for zod.
    const { deliver, openSchema } = await import('../terminals/port-messages.ts');
    const { terminalId, size } = openSchema.parse(request);
    const opened = await engine.viewTerminal(terminalId, size, {
      paint: (snapshot, painted) => post({ type: 'paint', bytes: trimmed(snapshot), size: painted }),
      write: (output) => post({ type: 'output', bytes: trimmed(output) }),
      closed: end,
    });
    if (closed) return opened.close();
    viewer = opened;
    port.on('message', ({ data }) => deliver(data, opened));
    // What was typed meanwhile has waited in the port.
    port.start();
  } catch (error) {
    end(messageOf(error));
  }
}

/** Gives each terminal that the page shows a viewer, for as long as its port is open. */
export function serveTerminalPorts(
  engine: Promise<Engine>,
  isTrusted: (event: IpcMainEvent) => boolean,
): void {
  ipcMain.on(IPC.terminal, (event, request: unknown) => {
    const [port] = event.ports;
    if (port && isTrusted(event)) void serve(engine, request, port);
    else port?.close();
  });
}
