import { useSyncExternalStore } from 'react';

function subscribe(listener: () => void): () => void {
  document.addEventListener('visibilitychange', listener);
  return () => document.removeEventListener('visibilitychange', listener);
}

/** Whether the window is closed to the tray, or minimised. */
export const useHidden = (): boolean => useSyncExternalStore(subscribe, () => document.hidden);
