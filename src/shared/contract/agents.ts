import { z } from 'zod';
import type { Checkout, LiveAgent, WatchBatch } from '../live-agent.ts';
import type { Session } from '../session.ts';
import { conversationId, folder, group, messageText, text, title } from './fields.ts';
import { returns } from './operation.ts';

/** A running agent's id, 3 or more characters of it, or its session's id or title. */
const agent = text.min(1, 'must name an agent');

export const agentOperations = {
  /** Running agents, whoever started them. With `path`, those that work in that folder or below it. */
  'agent.list': returns<LiveAgent[]>()(
    z.object({ tool: text.optional(), path: folder.optional(), outside: z.boolean().default(false) }),
  ),
  'agent.get': returns<LiveAgent>()(z.object({ agent })),
  /** Null outside a git worktree. */
  'agent.checkout': returns<Checkout | null>()(z.object({ path: folder })),
  /** The entries after `position`, waiting up to a second for some. Without it, the last few. */
  'agent.watch': returns<WatchBatch>()(
    z.object({
      id: agent,
      conversationId: conversationId.optional(),
      position: z
        .object({ tool: text, folder: text, id: conversationId, cursor: z.number().min(0) })
        .optional(),
    }),
  ),
  /** Resolves once the message is queued: in its session's mailbox, or by the agent's own CLI. */
  'agent.notify': returns<void>()(z.object({ agent, text: messageText })),
  'agent.kill': returns<LiveAgent>()(z.object({ agent, force: z.boolean().default(false) })),
  /** Ends the agent and resumes its conversation in a session. Without `interrupt` it must report being idle. */
  'agent.adopt': returns<{ session: Session; wasManaged: boolean }>()(
    z.object({
      agent,
      title: title.optional(),
      group: group.optional(),
      /** One of the agent's `possibleConversations`. */
      conversationId: conversationId.optional(),
      interrupt: z.boolean().default(false),
    }),
  ),
};
