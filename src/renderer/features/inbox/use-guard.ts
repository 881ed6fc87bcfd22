import { type RefObject, useCallback, useEffect, useLayoutEffect, useRef, useState } from 'react';
import { SETTLE_MS } from '../../../shared/inbox.ts';
import { useOverlay } from '../overlays/store.ts';

export interface Guard {
  /** For the look of the buttons. `admits` decides. */
  isSettled: boolean;
  /** Whether the request's last line has been on screen. Undefined until it has been drawn. */
  hasSeenEnd: boolean | undefined;
  /** Starts the wait again. */
  unsettle(): void;
  /** Whether a key or click of this time may answer. One that may not starts the wait again, so hammering never does. */
  admits(timeStamp: number): boolean;
}

/**
 * Keeps input that was meant for something else from answering. `content` changes with whatever is shown,
 * and `end` is an element below it.
 */
export function useGuard(content: string | undefined, end: RefObject<HTMLElement | null>): Guard {
  const settlesAt = useRef(Infinity);
  const timer = useRef<ReturnType<typeof setTimeout>>(undefined);
  const [isSettled, setSettled] = useState(false);
  const [drawn, setDrawn] = useState<{ content: string; hasSeenEnd: boolean }>();

  const unsettle = useCallback(() => {
    if (settlesAt.current === Infinity) return;
    settlesAt.current = performance.now() + SETTLE_MS;
    setSettled(false);
    clearTimeout(timer.current);
    timer.current = setTimeout(setSettled, SETTLE_MS + 1, true);
  }, []);

  useLayoutEffect(() => {
    if (content === undefined || !end.current) return undefined;
    // It first reports once the content has been drawn, which is when the wait begins.
    const observer = new IntersectionObserver((entries) => {
      settlesAt.current = 0;
      unsettle();
      const hasSeenEnd = entries.some(({ isIntersecting }) => isIntersecting);
      setDrawn({ content, hasSeenEnd });
      if (hasSeenEnd) observer.disconnect();
    });
    observer.observe(end.current);
    return () => {
      observer.disconnect();
      clearTimeout(timer.current);
      settlesAt.current = Infinity;
      setSettled(false);
    };
  }, [content, end, unsettle]);

  useEffect(() => {
    // Keys that arrive just after these were typed for another window, or for a dialog.
    window.addEventListener('focus', unsettle);
    const leave = useOverlay.subscribe(unsettle);
    return () => {
      window.removeEventListener('focus', unsettle);
      leave();
    };
  }, [unsettle]);

  return {
    isSettled,
    hasSeenEnd: drawn?.content === content ? drawn?.hasSeenEnd : undefined,
    unsettle,
    admits(timeStamp) {
      // By when it was pressed, since a busy window may get to it much later.
      const isLate = timeStamp >= settlesAt.current;
      unsettle();
      return isLate;
    },
  };
}
