import type { Session } from './session.ts';

/**
 * What a session can be waited for. `idle`: it is at its prompt, and no message is left for it to answer.
 * `waiting`: that, or it asks the user something. `done`: its last turn ended with the DONE line.
 */
export const GOALS = ['done', 'waiting', 'idle'] as const;
export type Goal = (typeof GOALS)[number];

/** How the wait for one session has ended. */
export type Settled =
  | { id: string; outcome: 'reached' | 'failed' | 'stopped'; session: Session }
  | { id: string; outcome: 'removed'; session?: undefined };
