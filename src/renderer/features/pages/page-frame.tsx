import { clsx } from 'clsx';
import { X } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useEffect, useRef } from 'react';
import { isMac } from '../../bridge.ts';
import { IconButton } from '../../ui/button.tsx';
import { CommandButton } from '../commands/command-button.tsx';
import { useLayout } from '../layout/store.ts';
import { noteKeyboardIn, useKeyboardTurn } from '../overlays/keyboard.ts';
import { closePage } from './store.ts';

interface PageFrameProps {
  title: string;
  /** Stands in the title bar, after the title. */
  controls?: ReactNode;
  /** Gets the keys first. Unless it prevents the default, Esc closes the page. */
  onKeyDown?(event: KeyboardEvent): void;
  children: ReactNode;
}

/** A page's title bar and keyboard. The element marked `data-autofocus` takes the focus, or else the page itself. */
export function PageFrame({ title, controls, onKeyDown, children }: PageFrameProps): ReactNode {
  const frame = useRef<HTMLElement>(null);
  const hasSidebar = useLayout((layout) => layout.sidebar.visible);
  const turn = useKeyboardTurn('panes');
  useEffect(() => {
    const page = frame.current;
    if (!turn || !page || page.contains(document.activeElement)) return;
    (page.querySelector<HTMLElement>('[data-autofocus]') ?? page).focus();
  }, [turn]);

  function takeKey(event: KeyboardEvent): void {
    onKeyDown?.(event);
    if (event.key === 'Escape' && !event.defaultPrevented && !event.nativeEvent.isComposing) closePage();
  }

  return (
    <section
      ref={frame}
      aria-label={title}
      tabIndex={-1}
      className="@container flex min-h-0 flex-1 flex-col outline-none"
      onFocus={() => noteKeyboardIn('panes')}
      onKeyDown={takeKey}
    >
      <header
        className={clsx(
          'flex h-10 shrink-0 items-center gap-2 border-b px-1.5',
          isMac && 'title-bar',
          isMac && !hasSidebar && 'pl-20',
        )}
      >
        <CommandButton id="sidebar.toggle" />
        <h1 className="mr-1 shrink-0 font-semibold">{title}</h1>
        <div className="flex min-w-0 flex-1 items-center gap-2">{controls}</div>
        <IconButton icon={X} label="Back to the panes" title="Back to the panes (Esc)" onClick={closePage} />
      </header>
      <div className="relative flex min-h-0 flex-1 flex-col bg-terminal">{children}</div>
    </section>
  );
}
