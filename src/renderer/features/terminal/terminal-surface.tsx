import { type DragEvent, type ReactNode, type RefObject, useEffect, useState } from 'react';
import { openMenu } from '../commands/run.ts';
import { giveKeyboardTo } from '../overlays/keyboard.ts';
import { attempt } from '../overlays/toast-store.ts';
import type { Emulator } from './emulator.ts';
import type { FindBar } from './find-bar.tsx';
import { shownTerminals } from './store.ts';
import { canBeTyped } from './transfer.ts';

interface SurfaceProps {
  container: RefObject<HTMLDivElement | null>;
  emulator: Emulator | undefined;
  sessionId: string;
  /** Absent for the output that an ended session left. */
  terminalId?: string;
  background: string;
  children?: ReactNode;
}

/** What running and ended terminals have in common: the menu, the find bar, and a place for the emulator. */
export function TerminalSurface(props: SurfaceProps): ReactNode {
  const { container, emulator, sessionId, terminalId, background, children } = props;
  const [find, setFind] = useState<{ Bar: typeof FindBar; request: number }>();
  const [isDropTarget, setDropTarget] = useState(false);
  const takesInput = terminalId !== undefined;

  useEffect(() => {
    if (!emulator) return;
    async function openFind(): Promise<void> {
      const Bar = (await import('./find-bar.tsx')).FindBar;
      setFind((open) => ({ Bar, request: (open?.request ?? 0) + 1 }));
    }
    const shown = { terminal: emulator.terminal, takesInput, find: () => attempt(openFind()) };
    shownTerminals.set(sessionId, shown);
    return () => void (shownTerminals.get(sessionId) === shown && shownTerminals.delete(sessionId));
  }, [emulator, sessionId, takesInput]);

  function hover(event: DragEvent): void {
    if (!takesInput || !canBeTyped(event.dataTransfer)) return;
    event.preventDefault();
    event.stopPropagation();
    event.dataTransfer.dropEffect = 'copy';
    setDropTarget(true);
  }

  function drop(event: DragEvent): void {
    setDropTarget(false);
    if (!takesInput || !canBeTyped(event.dataTransfer)) return;
    emulator?.paste(event, event.dataTransfer);
    emulator?.terminal.focus();
  }

  function closeFind(): void {
    setFind(undefined);
    emulator?.terminal.focus();
    giveKeyboardTo('panes');
  }

  return (
    <div
      data-terminal-id={terminalId}
      data-ended-terminal={takesInput ? undefined : ''}
      className="terminal-pane"
      style={{ background }}
    >
      <div
        ref={container}
        className="absolute inset-0"
        onContextMenu={(event) => openMenu(event, 'terminal', { sessionId })}
        onDragEnter={hover}
        onDragOver={hover}
        onDragLeave={() => setDropTarget(false)}
        onDrop={drop}
      />
      {emulator && find && (
        <find.Bar terminal={emulator.terminal} request={find.request} onClose={closeFind} />
      )}
      {isDropTarget && (
        <div className="pointer-events-none absolute inset-1 z-20 grid place-items-center rounded-md border-[1.5px] border-accent bg-accent/15">
          <p className="popup px-3 py-1.5 font-medium">Drop to paste it here</p>
        </div>
      )}
      {children}
    </div>
  );
}
