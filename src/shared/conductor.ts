import type { Session } from './session.ts';

/** As in agent-deck. It becomes a folder's name. */
export const CONDUCTOR_NAME = /^[A-Za-z0-9][\w.-]{0,63}$/;
export const CONDUCTOR_GROUP = 'conductor';
/** The files in its folder that it writes itself. */
export const CONDUCTOR_NOTES = ['state.json', 'task-log.md', 'LEARNINGS.md', 'HANDOFF.md'];

export const conductorTitle = (name: string): string => `conductor-${name}`;

/** A long-lived agent that looks after the other sessions of its profile. */
export interface Conductor {
  name: string;
  description?: string;
  sessionId: string;
  /** Holds its instructions and notes. Its session runs there. */
  folder: string;
  hasHeartbeat: boolean;
  /** 0 where it has no heartbeat, or config.toml turns that off. */
  heartbeatMs: number;
  /** The user lets it approve other sessions' requests for permission. */
  mayApprove: boolean;
  /** It is sent nothing automatic. */
  isPaused: boolean;
  /** False for a custom tool, whose permission prompts Muster cannot set. */
  asksFirst: boolean;
  session: Session;
}
