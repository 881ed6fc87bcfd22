export const AUTOMATION_KINDS = ['conductor', 'goal', 'schedule', 'watcher', 'chat', 'improvement'] as const;

export type AutomationKind = (typeof AUTOMATION_KINDS)[number];

export interface AutomationRef {
  kind: AutomationKind;
  id: string;
}

/** Something that the engine does unattended, in the terms that all kinds share. */
export interface Automation extends AutomationRef {
  name: string;
  /** In `trouble` it goes on, and `summary` says what is wrong. `done` and `stopped` are ends. */
  state: 'active' | 'trouble' | 'paused' | 'done' | 'stopped';
  /** One line on what it does or waits for. */
  summary: string;
  /** Its settings and figures, by label. Never a secret. */
  facts: Record<string, string>;
  sessionId?: string;
}

export interface TimelineEntry {
  at: number;
  /** A word or two, such as `check_failed`. */
  event: string;
  detail: string;
}

/** A question or a report for the user that is not a session's state. It stays until it is answered or dismissed. */
export interface Escalation {
  id: string;
  at: number;
  title: string;
  /** In Markdown. */
  text: string;
  /** Its text quotes an outsider whom the user has not let through, so agents get only its title. */
  isPrivate?: boolean;
  /** What raised it. */
  origin?: AutomationRef;
  /** The session that it is about, which gets the user's reply unless the origin takes that itself. */
  sessionId?: string;
  /**
   * Buttons, such as Allow and Refuse, in place of a box for the user's own words. The reply is then exactly one of
   * them. No reply comes from an agent, so a choice can stand for the user's consent.
   */
  choices?: string[];
}

export function isRunning({ state }: Pick<Automation, 'state'>): boolean {
  return state === 'active' || state === 'trouble';
}
