import { create } from 'zustand';
import { persist } from 'zustand/middleware';

const MAX_RECENT = 30;

/** The keys of what was last picked in the palette or shown in a pane, the latest first. */
export const useRecent = create<{ keys: string[] }>()(
  persist(() => ({ keys: [] as string[] }), { name: 'recent' }),
);

export function noteRecent(key: string): void {
  useRecent.setState(({ keys }) => ({ keys: [...new Set([key, ...keys])].slice(0, MAX_RECENT) }));
}
