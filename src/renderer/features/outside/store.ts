import { create } from 'zustand';
import type { LiveAgent } from '../../../shared/live-agent.ts';
import { call } from '../../bridge.ts';
import { afterLaunch } from '../workspace/after-launch.ts';

const LOOK_EVERY_MILLISECONDS = 5000;

interface OutsideState {
  agents: LiveAgent[];
  open: boolean;
  /** What is being done to an agent, by its id. */
  pending: Record<string, string | undefined>;
}

export const useOutside = create<OutsideState>(() => ({ agents: [], open: true, pending: {} }));

async function refresh(): Promise<void> {
  await afterLaunch();
  // The list stays as it was until the next look, which is better than a toast every few seconds.
  const agents = await call('agent.list', { outside: true }).catch(() => undefined);
  if (agents && JSON.stringify(agents) !== JSON.stringify(useOutside.getState().agents)) {
    useOutside.setState({ agents });
  }
}

/** Keeps the list fresh while the window is visible. Returns a function that stops it. */
export function followOutsideAgents(): () => void {
  const look = (): void => void (document.hidden || refresh());
  const timer = setInterval(look, LOOK_EVERY_MILLISECONDS);
  const listening = new AbortController();
  window.addEventListener('focus', look, listening);
  document.addEventListener('visibilitychange', look, listening);
  look();
  return () => {
    clearInterval(timer);
    listening.abort();
  };
}

/** Shows `label` in an agent's row until the operation is over and the list shows its result. */
export async function whilePending(id: string, label: string, operation: Promise<unknown>): Promise<void> {
  const show = (text?: string): void =>
    useOutside.setState(({ pending }) => ({ pending: { ...pending, [id]: text } }));
  show(label);
  try {
    await operation;
  } finally {
    await refresh();
    show(undefined);
  }
}
