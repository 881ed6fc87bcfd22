import type { Session } from '../../src/shared/session.ts';

/** What a user may take for granted of a session. A field has several values while an outcome is unknown. */
export interface Believed {
  id: string;
  /** Names the file that its agent logs prompts to. */
  key: string;
  title: string[];
  group: string[];
  isRunning: boolean[];
  exists: boolean[];
  worktree?: string;
  /** A fault has cut its removal short, so its worktree may be gone. */
  mayBeHalfRemoved?: boolean;
  /** An operation on it is under way. */
  isHeld?: boolean;
  /** How often it may have been stopped. */
  stops: number;
}

export interface Sent {
  text: string;
  to: Pick<Believed, 'id' | 'key' | 'stops'>;
  stopsBefore: number;
  outcome: 'accepted' | 'refused' | 'unknown';
  /** Its sender gives up after a time. */
  hasDeadline: boolean;
}

/** What Muster has acknowledged. */
export class Model {
  readonly sessions = new Map<string, Believed>();
  /** Sessions that may have been added or restored without an answer, by their title or folder. */
  readonly mayAppear = new Set<string>();
  /** The keys of the sessions that have had worktrees, by id, as a restore brings a session back. */
  readonly keys = new Map<string, string>();
  /** Messages whose fate is still to be checked. */
  readonly underWay = new Set<Sent>();
  /** For each checked message, the session it was for and how often that may have got it. */
  readonly settled = new Map<string, { key: string; times: number[] }>();
  /** The lines written in worktrees. Each is unique. */
  readonly work = new Set<string>();
  #names = 0;

  name(prefix: string): string {
    return `${prefix}-${++this.#names}`;
  }

  adopt(session: Session, key: string, isRunning: boolean[]): Believed {
    const { id, title, group, worktree } = session;
    if (worktree) this.keys.set(id, key);
    const fields = { title: [title], group: [group], exists: [true], isRunning };
    const believed = { id, key, ...fields, worktree: worktree?.path, stops: 0 };
    this.sessions.set(id, believed);
    return believed;
  }

  mayHaveStopped(session: Believed): void {
    session.stops++;
    session.isRunning = [true, false];
  }
}
