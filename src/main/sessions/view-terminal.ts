import { MusterError } from '../../shared/errors.ts';
import type { TerminalSize, Viewer, ViewerSink } from '../terminals/terminal-host.ts';
import { sessionIdOf } from './launch-plan.ts';
import type { Lifecycle } from './lifecycle.ts';

/** Opens a viewer on a running session, and lets its monitor know what is typed there. */
export async function viewTerminal(
  lifecycle: Lifecycle,
  terminalId: string,
  size: TerminalSize,
  sink: ViewerSink,
): Promise<Viewer> {
  // Clients hear of a terminal a moment before it exists, so a start in progress is waited for.
  const monitor = await lifecycle.exclusively(sessionIdOf(terminalId), ({ id }) => lifecycle.monitor(id));
  if (monitor?.launch.terminalId !== terminalId)
    throw new MusterError('NOT_FOUND', 'The session is not running.');
  const viewer = await monitor.host.view(terminalId, size, sink);
  return {
    input: (bytes) =>
      monitor.keyboard.fromUser(Buffer.from(bytes).toString('latin1'), () => {
        viewer.input(bytes);
        monitor.noteKeys(bytes);
      }),
    paste: (text) =>
      monitor.keyboard.fromUser(text, () => {
        viewer.paste(text);
        monitor.notePaste(text);
      }),
    resize: (newSize) => viewer.resize(newSize),
    setColours: (colours) => viewer.setColours(colours),
    acknowledge: (byteCount) => viewer.acknowledge(byteCount),
    close: () => viewer.close(),
  };
}
