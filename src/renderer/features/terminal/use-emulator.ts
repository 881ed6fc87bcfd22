import { type RefObject, useEffect, useEffectEvent, useLayoutEffect, useState } from 'react';
import { flushSync } from 'react-dom';
import type { Appearance } from './appearance.ts';
import { Emulator, emulatorsReady } from './emulator.ts';

/** Out of the page they do no work, but each holds its history in memory. */
const MAX_KEPT = 3;

/** Emulators of the terminals that were last in view, oldest first. */
const kept = new Map<string, Emulator>();

function take(key: string | undefined, appearance: Appearance): Emulator {
  // Much of a new emulator's cost lies in measuring characters, so the oldest is wiped and used again.
  const [oldest] = kept.size >= MAX_KEPT ? kept.keys() : [];
  const from = key !== undefined && kept.has(key) ? key : oldest;
  if (from === undefined) return new Emulator(appearance);
  const emulator = kept.get(from)!;
  kept.delete(from);
  if (from !== key) emulator.wipe();
  return emulator;
}

function putAway(key: string | undefined, emulator: Emulator): void {
  emulator.unmount();
  if (key === undefined || kept.has(key) || emulator.hadSelection) return emulator.terminal.dispose();
  kept.set(key, emulator);
  for (const [oldKey, old] of [...kept].slice(0, -MAX_KEPT)) {
    kept.delete(oldKey);
    old.terminal.dispose();
  }
}

/** An emulator in the container. One with a key is kept for a while, to show at once when that key returns. */
export function useEmulator(
  container: RefObject<HTMLElement | null>,
  { settings, dark }: Appearance,
  key?: string,
): Emulator | undefined {
  const [emulator, setEmulator] = useState<Emulator>();
  const obtain = useEffectEvent(() => take(key, { settings, dark }));

  useLayoutEffect(() => {
    let mounted: Emulator | undefined;
    let wanted = true;
    void emulatorsReady.then(() => {
      if (!wanted || !container.current) return;
      const obtained = (mounted = obtain());
      obtained.mount(container.current);
      flushSync(() => setEmulator(obtained));
    });
    return () => {
      wanted = false;
      if (mounted) putAway(key, mounted);
    };
  }, [container, key]);

  const { fontFamily, fontSize, scrollback } = settings;
  useEffect(() => {
    emulator?.restyle({ settings: { fontFamily, fontSize, scrollback }, dark });
  }, [emulator, fontFamily, fontSize, scrollback, dark]);

  return emulator;
}
