import type { SessionState } from './session.ts';
import type { Entry } from './transcript.ts';

/** A running agent, whoever started it. Times are milliseconds since the epoch. */
export interface LiveAgent {
  /** The same for as long as it runs. */
  id: string;
  tool: string;
  label: string;
  pid: number;
  startedAt: number;
  /** The folder that it works in. */
  path: string;
  lastActiveAt: number;
  /** What it last did or said, on one line. */
  activity?: string;
  /** Absent for an outside agent that does not report it. */
  state?: SessionState;
  conversationId?: string;
  /** The conversations that it may be in, where its files do not tell which. */
  possibleConversations?: string[];
  /** The session that it runs in. Without one it is an outside agent. */
  session?: { id: string; title: string };
  /** The request came from this agent, or from a program below it. */
  isCaller: boolean;
  canWatch: boolean;
  /** Muster did not start it. */
  canAdopt: boolean;
}

export interface Checkout {
  /** Absent when no branch is checked out. */
  branch?: string;
  /** Absent before the first commit. */
  commit?: string;
  worktree: string;
  /** The main worktree, or the bare repository, where `worktree` is a linked one. */
  linkedTo?: string;
}

/** How far a watcher has read. */
export interface WatchPosition {
  tool: string;
  folder: string;
  id: string;
  cursor: number;
}

export interface WatchBatch {
  /** A tool call also has a summary of a few words. */
  entries: (Entry & { summary?: string })[];
  position?: WatchPosition;
  /** The agent may have left this conversation for another. */
  isInDoubt?: boolean;
  /** The agent has exited, and all that it wrote has been read. */
  hasEnded: boolean;
}
