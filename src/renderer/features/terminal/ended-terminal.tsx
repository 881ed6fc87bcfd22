import { type ReactNode, useEffect, useRef } from 'react';
import { RESET } from '../../../shared/terminal-port.ts';
import { desktop } from '../../bridge.ts';
import type { Appearance } from './appearance.ts';
import { useEmulator } from './use-emulator.ts';

const HIDE_CURSOR = '\x1b[?25l';

/** The output that an ended session left: coloured and selectable, but read-only. It fills its parent. */
export function EndedTerminal({ text, ...appearance }: Appearance & { text: string }): ReactNode {
  const container = useRef<HTMLDivElement>(null);
  const emulator = useEmulator(container, appearance);

  useEffect(() => {
    if (!emulator) return;
    const { terminal } = emulator;
    const fit = (): void => {
      const size = emulator.room();
      if (size) terminal.resize(size.cols, size.rows);
    };
    emulator.handle({
      onChange: fit,
      onOpenLink: (url) => void desktop('openLink', { url }),
      readOnly: true,
    });
    fit();
    // The line that holds the cursor is not wrapped anew on a resize, so it stays empty.
    terminal.write(`${RESET}${HIDE_CURSOR}${text.trimEnd()}\n`.replaceAll('\n', '\r\n'));
  }, [emulator, text]);

  return <div ref={container} data-ended-terminal className="terminal-pane" />;
}
