import { type RefObject, useEffect, useEffectEvent, useLayoutEffect, useState } from 'react';
import { flushSync } from 'react-dom';
import type { Appearance } from './appearance.ts';
import { keepSpareEmulator, putAway, takeEmulator } from './emulator-pool.ts';
import { type Emulator, emulatorsReady } from './emulator.ts';

let isReady = false;
void emulatorsReady.then(() => {
  isReady = true;
  keepSpareEmulator();
});

/** An emulator in the container. One with a key keeps its place in the history for a while, until that key returns. */
export function useEmulator(
  container: RefObject<HTMLElement | null>,
  { settings, dark }: Appearance,
  { key, covered }: { key?: string; covered?: boolean },
): Emulator | undefined {
  const [emulator, setEmulator] = useState<Emulator>();
  const obtain = useEffectEvent((parent: HTMLElement) => takeEmulator(parent, key, { settings, dark }));

  useLayoutEffect(() => {
    let taken: Emulator | undefined;
    let wanted = true;
    const take = (): void => {
      if (wanted && container.current) setEmulator((taken = obtain(container.current)));
    };
    if (isReady) take();
    else void emulatorsReady.then(() => flushSync(take));
    return () => {
      wanted = false;
      if (taken) putAway(taken, key);
    };
  }, [container, key]);

  useEffect(() => {
    emulator?.restyle({ settings, dark });
    emulator?.setVisible(!covered);
    emulator?.refit();
  }, [emulator, settings, dark, covered]);

  return emulator;
}
