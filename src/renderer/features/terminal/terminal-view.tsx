import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from 'react';
import type { Appearance } from './appearance.ts';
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
  const currentNewlineKey = useEffectEvent(() => newlineKey);

  useEffect(() => {
    if (!emulator) return;
    let connection: Connection | undefined;
    let retry: number | undefined;
    const fit = (): void => {
      const size = emulator.room();
      if (!size) return;
      connection ??= new Connection(
        emulator.terminal,
        { terminalId, size },
        { onPainted: () => setFailure(undefined), onClosed },
      );
      connection.resize(size);
    };
    // A session that has ended takes this view away. If it stays, the host was only out of reach.
    const onClosed = (reason?: string): void => {
      connection?.close();
      retry = window.setTimeout(() => {
        setFailure(reason);
        connection = undefined;
        fit();
      }, RETRY_MS);
    };
    emulator.handle({
      onRoom: fit,
      onPaste: (text) => connection?.paste(text),
      onOpenLink: (url) => openLink(url),
      newlineKey: () => currentNewlineKey(),
    });
    fit();
    return () => {
      clearTimeout(retry);
      connection?.close();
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
