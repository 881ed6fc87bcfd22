import { unknownTerminal } from '../errors.ts';
import type { TerminalSize, Viewer, ViewerSink } from '../terminal-host.ts';
import { HostClient } from './host-client.ts';

/** Shows a terminal through a connection of its own, so that no other terminal's traffic delays its keys. */
export async function openViewer(
  { socket, id }: { socket: string; id: string },
  size: TerminalSize,
  sink: ViewerSink,
  open: Set<Viewer>,
): Promise<Viewer> {
  const end = (): void => {
    viewer.close();
    sink.closed();
  };
  const client = await HostClient.connect(socket, {
    event(event, body) {
      if (event.type === 'paint') sink.paint(body, event.size);
      else if (event.type === 'output') sink.write(body);
      else if (event.type === 'closed') end();
    },
    lost: end,
  });
  if (!client) throw unknownTerminal(id);
  const viewer: Viewer = {
    input: (bytes) => client.tell('write', { id }, bytes),
    paste: (text) => client.tell('paste', { id, text }),
    resize: (next) => client.tell('resize', { id, size: next }),
    setColours: (colours) => client.tell('setColours', colours),
    acknowledge: (byteCount) => client.tell('acknowledge', { byteCount }),
    close() {
      open.delete(viewer);
      client.close();
    },
  };
  open.add(viewer);
  try {
    await client.ask('view', { id, size });
  } catch (error) {
    viewer.close();
    throw error;
  }
  return viewer;
}
