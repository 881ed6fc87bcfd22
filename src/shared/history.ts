import type { Span } from './spans.ts';

export const MAX_QUERY_LENGTH = 500;

/** A conversation that an agent has stored, whoever started it. */
export interface PastConversation {
  /** Names it in operations: its transcript's path, with `#ID` where several share a file. */
  source: string;
  tool: string;
  /** The agent's own id. */
  id: string;
  /** The agent's data folder. */
  folder: string;
  cwd: string;
  /** The start of its first prompt. */
  title: string;
  startedAt: number;
  updatedAt: number;
  prompts: number;
  /** The session that holds it. */
  session?: { id: string; title: string; profile: string };
}

/** An entry of a transcript, as text. */
export interface PastMessage {
  kind: 'user' | 'assistant' | 'reasoning' | 'tool-call' | 'tool-result' | 'error' | 'interrupted';
  at?: number;
  text: string;
  /** A tool call in a few words. */
  summary?: string;
  /** Joins a result to its call. */
  callId?: string;
  isError?: boolean;
}

export interface Snippet {
  /** The message's place in its conversation, from 0. */
  position: number;
  kind: PastMessage['kind'];
  at?: number;
  /** On one line. */
  text: string;
  matches: Span[];
}

export interface Hit {
  conversation: PastConversation;
  /** The best match; without a query, what was said last. */
  snippet: Snippet;
}

export interface IndexState {
  /** Whether all that was written before the time in question has been looked at. */
  isCurrent: boolean;
  /** While transcripts are being read: how many, and the share of their bytes that is done. */
  progress?: { done: number; total: number; share: number };
  /** What could not be read, each with its cause. */
  problems: string[];
  /** Changes whenever the index does. */
  revision: number;
}

export interface SearchResult {
  hits: Hit[];
  hasMore: boolean;
  index: IndexState;
}

/** A row of the conversation view: a message, or a tool call with its result. */
export interface Passage extends Omit<PastMessage, 'callId'> {
  position: number;
  resultPosition?: number;
  /** Whether `text` is less than the whole, which `history.messages` gives. */
  isCut: boolean;
  isMatch: boolean;
}

export interface Project {
  path: string;
  conversations: number;
}
