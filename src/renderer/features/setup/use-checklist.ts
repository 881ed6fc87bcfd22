import { useEffect, useState } from 'react';
import type { SetupItem } from '../../../shared/contract/setup.ts';
import { messageOf } from '../../../shared/errors.ts';
import { call } from '../../bridge.ts';

const LOOK_EVERY_MS = 2000;

interface Checklist {
  items?: SetupItem[];
  error?: string;
  /** With `rescan` the login shell is asked too, as an installer may have added a folder to the PATH. */
  look(rescan: boolean): Promise<void>;
}

/** Looks again while something is missing and the window is shown, and thoroughly when the user comes back to it. */
export function useChecklist(): Checklist {
  const [found, setFound] = useState<Omit<Checklist, 'look'>>({});
  const [look] = useState(() => async (rescan: boolean) => {
    const next = await call('setup.check', { rescan }).then(
      (items) => ({ items }),
      (failure: unknown) => ({ error: messageOf(failure) }),
    );
    setFound((now) => (JSON.stringify(now) === JSON.stringify(next) ? now : next));
  });
  const isComplete = found.items?.every(({ isReady }) => isReady);

  useEffect(() => {
    if (isComplete) return;
    let isLooking = false;
    let wasAway = false;
    async function tick(): Promise<void> {
      if (isLooking || document.hidden) return;
      const rescan = wasAway && document.hasFocus();
      if (rescan) wasAway = false;
      isLooking = true;
      await look(rescan);
      isLooking = false;
    }
    const ended = new AbortController();
    window.addEventListener('blur', () => (wasAway = true), ended);
    window.addEventListener('focus', tick, ended);
    const timer = setInterval(tick, LOOK_EVERY_MS);
    void tick();
    return () => {
      ended.abort();
      clearInterval(timer);
    };
  }, [isComplete, look]);

  return { ...found, look };
}
