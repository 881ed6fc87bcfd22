import { type ComponentType, type ReactNode, useEffect, useState } from 'react';
import { useOverlay } from './store.ts';
import { attempt } from './toast-store.ts';

const PRELOAD_AFTER_MILLISECONDS = 1000;

/** Keeps dialogs and menus out of the launch, yet has them loaded by the time that one is wanted. */
export function OverlayHost(): ReactNode {
  const wanted = useOverlay(Boolean);
  const [loaded, setLoaded] = useState<{ OverlayView: ComponentType }>();
  useEffect(() => {
    if (loaded) return;
    // What is typed for a dialog that is still loading must not reach an agent.
    if (wanted && document.activeElement instanceof HTMLElement) document.activeElement.blur();
    const load = (): void => attempt(import('./overlay-view.tsx').then(setLoaded));
    const timer = setTimeout(load, wanted ? 0 : PRELOAD_AFTER_MILLISECONDS);
    return () => clearTimeout(timer);
  }, [wanted, loaded]);
  return loaded && <loaded.OverlayView />;
}
