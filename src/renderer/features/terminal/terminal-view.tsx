import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from 'react';
import { type Appearance, themeFor } from './appearance.ts';
import { Connection } from './connection.ts';
import { TerminalSurface } from './terminal-surface.tsx';
import { useEmulator } from './use-emulator.ts';

interface TerminalViewProps extends Appearance {
  sessionId: string;
  terminalId: string;
  focused: boolean;
  /** It lies behind a zoomed pane, and is sent nothing. */
  covered: boolean;
  /** What the program takes for a new line that does not submit. Shift+Enter sends it. */
  newlineKey?: string;
}

const RETRY_MS = 1000;

function LiveTerminal({
  sessionId,
  terminalId,
  focused,
  covered,
  newlineKey,
  ...appearance
}: TerminalViewProps): ReactNode {
  const container = useRef<HTMLDivElement>(null);
  const emulator = useEmulator(container, appearance, { key: terminalId, covered });
  const [failure, setFailure] = useState<string>();
  const theme = themeFor(appearance);
  const current = useEffectEvent(() => ({ theme, newlineKey }));

  useEffect(() => {
    if (!emulator || covered) return;
    let connection: Connection | undefined;
    let retry: number | undefined;
    let isOver = false;
    const disconnect = (): void => {
      connection?.close();
      connection = undefined;
    };
    const update = (): void => {
      // A window that is closed to the tray, or minimised, is sent nothing.
      if (document.hidden || isOver) return disconnect();
      const size = emulator.room();
      if (!size) return;
      connection ??= new Connection(
        emulator.terminal,
        { terminalId, size },
        { onPainted: () => setFailure(undefined), onClosed },
      );
      connection.resize(size);
      connection.setColours(current().theme);
    };
    // A session that has ended takes this view away. If it stays, the host was only out of reach.
    const onClosed = (reason?: string): void => {
      connection?.close();
      retry = window.setTimeout(() => {
        setFailure(reason);
        disconnect();
        update();
      }, RETRY_MS);
    };
    emulator.use({
      sessionId,
      onChange: update,
      onPaste: (text) => connection?.paste(text),
      newlineKey: () => current().newlineKey,
    });
    document.addEventListener('visibilitychange', update);
    update();
    return () => {
      isOver = true;
      document.removeEventListener('visibilitychange', update);
      clearTimeout(retry);
      disconnect();
    };
  }, [emulator, sessionId, terminalId, covered]);

  useEffect(() => {
    if (focused) emulator?.terminal.focus();
  }, [emulator, focused]);

  return (
    <TerminalSurface {...{ container, emulator, sessionId, terminalId }} background={theme.background}>
      {failure && (
        <p role="alert" className="terminal-failure">
          This terminal is out of reach, and Muster keeps trying. {failure}
        </p>
      )}
    </TerminalSurface>
  );
}

/** A running program's terminal. It fills its parent. */
export function TerminalView(props: TerminalViewProps): ReactNode {
  return <LiveTerminal key={props.terminalId} {...props} />;
}
