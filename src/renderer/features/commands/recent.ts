import { create } from 'zustand';
import { createJSONStorage } from 'zustand/middleware';

const MAX_RECENT = 30;
const STORAGE_KEY = 'recent';

interface Recent {
  keys: string[];
}

/** The keys of what was last picked in the palette or shown in a pane, the latest first. */
export const useRecent = create<Recent>(() => ({ keys: [] }));

function setRecent(keys: string[]): void {
  useRecent.setState({ keys: [...new Set(keys)].slice(0, MAX_RECENT) });
}

export function noteRecent(key: string): void {
  setRecent([key, ...useRecent.getState().keys]);
}

/** The first use of the page's storage blocks until the main process answers, so this is left until after the launch. */
export async function restoreRecent(): Promise<void> {
  const storage = createJSONStorage<Recent>(() => localStorage);
  const stored = await storage?.getItem(STORAGE_KEY);
  useRecent.subscribe((state) => storage?.setItem(STORAGE_KEY, { state }));
  setRecent([...useRecent.getState().keys, ...(stored?.state.keys ?? [])]);
}
