import { z } from 'zod';
import {
  type IndexState,
  MAX_QUERY_LENGTH,
  type Passage,
  type PastConversation,
  type Project,
  type SearchResult,
} from '../history.ts';
import type { Session } from '../session.ts';
import { folder, session, text } from './fields.ts';
import { returns } from './operation.ts';

/** A hit's `source`, or the agent's own id. */
const conversation = text.min(1, 'must name a conversation').max(5000);
const query = text.max(MAX_QUERY_LENGTH, `must be at most ${MAX_QUERY_LENGTH} characters`).default('');

export const freshness = {
  /** The index is to hold all that was written before this time; by default, now. */
  asOf: z.number().optional(),
  /** How long to wait for that. The answer says whether it was reached. */
  patienceMs: z.int().min(0).max(60_000).default(60_000),
};

export const historyOperations = {
  'history.update': returns<IndexState>()(z.object(freshness)),
  /** Conversations that hold every term: first those in which it was said, then the rest, each newest first. */
  'history.search': returns<SearchResult>()(
    z.object({
      query,
      tool: text.optional(),
      /** This folder, those below it, and its worktrees. */
      project: folder.optional(),
      /** Those that were last active at or after this time. */
      since: z.number().optional(),
      /** 0 is no limit. */
      limit: z.int().min(0).default(20),
      /** A later search with the same name ends this one. */
      lane: text.max(100).optional(),
      ...freshness,
    }),
  ),
  /** The folders that have conversations, the last used first. */
  'history.projects': returns<Project[]>()(z.object({})),
  /** The `source` of a session's conversation. */
  'history.ofSession': returns<string>()(z.object({ session })),
  /** Changes whenever what `history.read` gives does, and costs far less. */
  'history.version': returns<string>()(z.object({ conversation })),
  'history.read': returns<{ conversation: PastConversation; passages: Passage[] }>()(
    z.object({ conversation, query }),
  ),
  /** The whole text of some messages. */
  'history.messages': returns<string[]>()(
    z.object({ conversation, positions: z.array(z.int().min(0)).max(100) }),
  ),
  /** Goes on with a conversation, in the session that holds it or else a new one. That may be another profile's. */
  'history.resume': returns<Session>()(
    z.object({
      conversation,
      /** Goes on with a copy, always in a new session. */
      fork: z.boolean().default(false),
      /** Where a new session works, if not in the conversation's own folder. */
      path: folder.optional(),
      /** Has the window switch to the session's profile, if that is another. */
      show: z.boolean().default(false),
      callerEnv: z.record(z.string(), text).optional(),
    }),
  ),
};
