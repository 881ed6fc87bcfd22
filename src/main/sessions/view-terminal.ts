import { MusterError } from '../../shared/errors.ts';
import type { TerminalSize, Viewer, ViewerSink } from '../terminals/terminal-host.ts';
import { sessionIdOf } from './launch-plan.ts';
import type { Lifecycle } from './lifecycle.ts';
import type { Monitor } from './monitor.ts';
import { StrayMouseFilter } from './stray-mouse.ts';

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
  // A shell gets another monitor while an agent runs in it.
  const current = (): Monitor => lifecycle.monitor(monitor.sessionId) ?? monitor;
  const mouse = new StrayMouseFilter(() => current().pid);
  const fromUser = (input: string, send: () => void): void =>
    mouse.pass(input, () => current().keyboard.fromUser(input, send));
  return {
    input: (bytes) =>
      fromUser(Buffer.from(bytes).toString('latin1'), () => {
        viewer.input(bytes);
        current().typist.noteKeys(bytes);
      }),
    paste: (text) =>
      fromUser(text, () => {
        viewer.paste(text);
        current().typist.notePaste(text);
      }),
    resize: (newSize) => viewer.resize(newSize),
    setColours: (colours) => viewer.setColours(colours),
    acknowledge: (byteCount) => viewer.acknowledge(byteCount),
    close: () => viewer.close(),
  };
}
