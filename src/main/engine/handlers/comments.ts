import { messageText } from '../../../shared/contract/fields.ts';
import { MusterError } from '../../../shared/errors.ts';
import type { Message } from '../../../shared/message.ts';
import { worktreeAt } from '../../../shared/worktree.ts';
import { findSession } from '../../registry/find-session.ts';
import { adapterOf } from '../../sessions/caller.ts';
import { Serial } from '../../system/serial.ts';
import { readChanges } from '../../worktrees/changes/changed-files.ts';
import { pinComments, quoteLines, reviewMessage } from '../../worktrees/changes/comments.ts';
import type { StoredComment } from '../../worktrees/changes/review-store.ts';
import { checkoutOf } from '../../worktrees/changes/session-checkout.ts';
import { conflictsOf, type Radar } from '../../worktrees/radar/radar.ts';
import { rebaseRequest } from '../../worktrees/radar/rebase-request.ts';
import { type EngineParts, type Handlers, messageIdOf, type Named, type RequestContext } from './handler.ts';
import { messageHandlers } from './messages.ts';

/** A comment whose message never reached the agent is to be sent again. */
export function isSent({ messages }: EngineParts, { messageId }: StoredComment): boolean {
  return !!messageId && !['failed', 'cancelled'].includes(messages.get(messageId)?.state ?? '');
}

/** What a review says to an agent: comments on its lines, and a request to rebase. */
export function commentHandlers(parts: EngineParts, radar: Radar): Handlers<Named<'comment' | 'conflict'>> {
  const { registry, reviews } = parts;
  const send = messageHandlers(parts)['message.send'];
  const serial = new Serial();

  async function tell(session: string, words: string, request: RequestContext): Promise<Message> {
    const target = findSession(registry, session);
    // A shell would run the quoted lines.
    if (!adapterOf(parts, target)?.takesTask)
      throw new MusterError(
        'INVALID_OPERATION',
        `No agent runs in "${target.title}", so nothing was sent. Start one there.`,
      );
    const text = messageText.safeParse(words).data;
    if (!text)
      throw new MusterError('LIMIT_REACHED', 'The comments come to more than 1 MB. Resolve some first.');
    return send({ session: target.id, text, draft: false }, request);
  }

  async function sendComments(session: string, request: RequestContext): Promise<{ count: number }> {
    const { sessionId, git, base } = await checkoutOf(parts, session);
    const unsent = reviews.comments(sessionId).filter((comment) => !isSent(parts, comment));
    if (unsent.length === 0) throw new MusterError('INVALID_OPERATION', 'There is no comment to send.');
    const { comments } = await pinComments(git, await readChanges(git, 'base', base), unsent);
    const { id: messageId } = await tell(sessionId, reviewMessage(comments), request);
    for (const now of reviews.comments(sessionId))
      if (unsent.some(({ id, text }) => id === now.id && text === now.text))
        reviews.save(sessionId, { ...now, messageId });
    return { count: unsent.length };
  }

  return {
    'comment.add': async ({ session, ...comment }, request) => {
      const { sessionId, git } = await checkoutOf(parts, session);
      const quote = await quoteLines(git, comment.blob, comment);
      reviews.save(sessionId, { ...comment, id: messageIdOf(request), quote });
    },

    'comment.edit': ({ session, id, text }) => {
      const sessionId = findSession(registry, session).id;
      const comment = reviews.comments(sessionId).find((candidate) => candidate.id === id);
      if (!comment) throw new MusterError('NOT_FOUND', 'The comment has been resolved.');
      if (text !== comment.text) reviews.save(sessionId, { ...comment, text, messageId: undefined });
    },

    'comment.resolve': ({ session, id }) => reviews.resolve(findSession(registry, session).id, id),

    'comment.send': ({ session }, request) => serial.run(session, () => sendComments(session, request)),

    'conflict.list': () => radar.look(),

    'conflict.askToRebase': async ({ session, onto }, request) => {
      const worktree = worktreeAt(registry.data.worktrees, findSession(registry, session).path);
      const conflicts = conflictsOf(worktree?.id, (await radar.look()).conflicts);
      const conflict = conflicts.find((candidate) => candidate.with === onto);
      if (!conflict)
        throw new MusterError('NOT_FOUND', `It no longer conflicts with ${onto}. Nothing was sent.`);
      await tell(session, rebaseRequest(conflict), request);
    },
  };
}
