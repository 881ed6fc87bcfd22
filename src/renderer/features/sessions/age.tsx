import type { ReactNode } from 'react';
import { create } from 'zustand';
import { formatAge } from './states.ts';

const TICK_MILLISECONDS = 20_000;

const useClock = create<number>(() => Date.now());
setInterval(() => useClock.setState(Date.now(), true), TICK_MILLISECONDS);

/** Renders again only when its text changes. */
export function Age({ since }: { since: number }): ReactNode {
  return useClock((now) => formatAge(now - since));
}
