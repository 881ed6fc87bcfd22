import { type ReactNode, useEffect, useRef } from 'react';
import { RESET } from '../../../shared/terminal-port.ts';
import { type Appearance, themeFor } from './appearance.ts';
import { TerminalSurface } from './terminal-surface.tsx';
import { useEmulator } from './use-emulator.ts';

const HIDE_CURSOR = '\x1b[?25l';

/** The output that an ended session left: coloured and selectable, but read-only. It fills its parent. */
export function EndedTerminal({
  sessionId,
  text,
  ...appearance
}: Appearance & { sessionId: string; text: string }): ReactNode {
  const container = useRef<HTMLDivElement>(null);
  const emulator = useEmulator(container, appearance, {});

  useEffect(() => {
    if (!emulator) return;
    const { terminal } = emulator;
    const fit = (): void => {
      const size = emulator.room();
      if (size) terminal.resize(size.cols, size.rows);
    };
    emulator.use({ sessionId, onChange: fit, readOnly: true });
    fit();
    // The line that holds the cursor is not wrapped anew on a resize, so it stays empty.
    terminal.write(`${RESET}${HIDE_CURSOR}${text.trimEnd()}\n`.replaceAll('\n', '\r\n'));
  }, [emulator, sessionId, text]);

  return (
    <TerminalSurface {...{ container, emulator, sessionId }} background={themeFor(appearance).background} />
  );
}
