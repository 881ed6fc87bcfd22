import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from 'react';
import { type Appearance, themeFor } from './appearance.ts';
import { Connection } from './connection.ts';
import { useEmulator } from './use-emulator.ts';

interface TerminalViewProps extends Appearance {
  terminalId: string;
  focused: boolean;
  /** What the program takes for a new line that does not submit. Shift+Enter sends it. */
  newlineKey?: string;
  onOpenLink(url: string): void;
}

const RETRY_MS = 1000;

function LiveTerminal({
  terminalId,
  focused,
  newlineKey,
  onOpenLink,
  ...appearance
}: TerminalViewProps): ReactNode {
  const container = useRef<HTMLDivElement>(null);
  const emulator = useEmulator(container, appearance, terminalId);
  const [failure, setFailure] = useState<string>();
  const openLink = useEffectEvent(onOpenLink);
  const currentTheme = useEffectEvent(() => themeFor(appearance.dark));
  const currentNewlineKey = useEffectEvent(() => newlineKey);

  useEffect(() => {
    if (!emulator) return;
    let connection: Connection | undefined;
    let retry: number | undefined;
    const disconnect = (): void => {
      connection?.close();
      connection = undefined;
    };
    const update = (): void => {
      // A window that is closed to the tray, or minimised, is sent nothing.
      if (document.hidden) return disconnect();
      const size = emulator.room();
      if (!size) return;
      connection ??= new Connection(
        emulator.terminal,
        { terminalId, size },
        { onPainted: () => setFailure(undefined), onClosed },
      );
      connection.resize(size);
      connection.setColours(currentTheme());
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
    emulator.handle({
      onChange: update,
      onPaste: (text) => connection?.paste(text),
      onOpenLink: (url) => openLink(url),
      newlineKey: () => currentNewlineKey(),
    });
    document.addEventListener('visibilitychange', update);
    update();
    return () => {
      document.removeEventListener('visibilitychange', update);
      clearTimeout(retry);
      disconnect();
    };
  }, [emulator, terminalId]);

  useEffect(() => {
    if (focused) emulator?.terminal.focus();
  }, [emulator, focused]);

  return (
    <div ref={container} data-terminal-id={terminalId} className="terminal-pane">
      {failure && (
        <p role="alert" className="terminal-failure">
          This terminal is out of reach, and Muster keeps trying. {failure}
        </p>
      )}
    </div>
  );
}

/** A running program's terminal. It fills its parent. */
export function TerminalView(props: TerminalViewProps): ReactNode {
  return <LiveTerminal key={props.terminalId} {...props} />;
}
