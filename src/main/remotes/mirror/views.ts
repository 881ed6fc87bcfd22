import { z } from 'zod';
import type { Escalation } from '../../../shared/automation.ts';
import { color } from '../../../shared/contract/fields.ts';
import { DEFAULT_GROUP, type Group } from '../../../shared/group.ts';
import { onHost } from '../../../shared/host.ts';
import { type InboxItem, ITEM_KINDS, type ItemDetail } from '../../../shared/inbox.ts';
import type { Message } from '../../../shared/message.ts';
import { type PendingQuestion, type Session, STATUS_OF_STATE } from '../../../shared/session.ts';
import type { ErrorCode } from '../../../shared/errors.ts';
import { count, cut, flag, line, lines, text, time, word } from './fields.ts';
import { type WorktreeViews, worktreeViewsOf } from './worktree-views.ts';

// What a host sends is read through these schemas. They drop every field that they do not list, and put the host's
// name before each id, folder and group.

export const MAX_SESSIONS = 2000;

const completion = z.object({ status: z.enum(['ok', 'fail']), summary: line });
const failure = z.object({ kind: z.enum(['exit', 'lost', 'api', 'sign-in', 'usage-limit']), message: line });

/** Never cut, as the user approves what it says. */
const asked = z.string().max(1024 * 1024);
export const question: z.ZodType<PendingQuestion> = z.object({
  id: word,
  kind: z.enum(['permission', 'question', 'startup', 'dialog']),
  summary: asked,
  tool: word.optional(),
  detail: asked.optional(),
  otherInput: asked.optional(),
  options: z.array(asked).max(100).optional(),
  descriptions: z.record(asked, asked).optional(),
  freeform: count.optional(),
  takesWords: flag,
  always: count.optional(),
  isPartial: flag,
});

export interface Views extends WorktreeViews {
  id: z.ZodType<string>;
  groupPath: z.ZodType<string>;
  group: z.ZodType<Group>;
  session: z.ZodType<Session>;
  item: z.ZodType<InboxItem>;
  escalation: z.ZodType<Escalation>;
  itemDetail: z.ZodType<ItemDetail>;
  message: z.ZodType<Message>;
}

export function viewsOf(host: string): Views {
  const own = (name: string): string => onHost(host, name);
  const id = z
    .string()
    .regex(/^[\w.:@-]{1,200}$/)
    .transform(own);
  const folder = z.string().max(4096).transform(own);
  const groupPath = word.transform((path) => own(`/${path}`));
  // The default group's sessions sit right under their host.
  const place = word.transform((path) => own(path === DEFAULT_GROUP ? '' : `/${path}`));
  const named = z.object({ id, title: line });
  const { worktree, ...ofWorktrees } = worktreeViewsOf({ id, folder, named });
  const item = z.object({
    id,
    kind: z.enum(ITEM_KINDS),
    sessionId: id.optional(),
    title: line,
    summary: line,
    at: time,
    snoozedUntil: time.optional(),
    isMuted: flag,
  });
  const escalation = z.object({
    id,
    at: time,
    title: line,
    text,
    sessionId: id.optional(),
    choices: lines.max(9).optional(),
  });
  const session = z
    .object({
      id,
      title: cut(200),
      path: folder,
      group: place,
      profile: word,
      tool: word,
      createdAt: time,
      archivedAt: time.optional(),
      model: word.optional(),
      forkedFrom: id.optional(),
      canFork: z.boolean(),
      worktree: worktree.optional(),
      conflicts: z
        .array(z.object({ with: word, isBase: z.boolean(), files: lines }))
        .max(MAX_SESSIONS)
        .optional(),
      parentId: id.optional(),
      isSilent: flag,
      notes: z.string().max(100_000).optional(),
      restartsAfterTurn: flag,
      pin: z.enum(['top', 'bottom']).optional(),
      color: color.optional(),
      queuedMessages: count,
      newlineKey: z.string().max(20).optional(),
      state: z.enum(Object.keys(STATUS_OF_STATE) as Session['state'][]),
      queuedBy: line.optional(),
      since: time,
      terminalId: id.optional(),
      hasStarted: z.boolean(),
      question: question.optional(),
      activity: line.optional(),
      preview: line.optional(),
      completion: completion.optional(),
      failure: failure.optional(),
      resetsAt: time.optional(),
      carriesOn: flag,
      exitCode: count.optional(),
      item: item.optional(),
      muted: z.enum(['session', 'group']).optional(),
      canMarkUnread: flag,
    })
    .transform((fields) => ({ ...fields, host }));

  return {
    id,
    groupPath,
    session,
    item,
    escalation,
    ...ofWorktrees,
    group: z.object({
      path: groupPath,
      collapsed: z.boolean(),
      defaultPath: folder.optional(),
      maxConcurrent: count.optional(),
      isMuted: flag,
    }),
    itemDetail: z.object({
      item,
      question: question.optional(),
      escalation: escalation.optional(),
      diffs: z
        .array(
          z.object({
            path: text,
            note: line.optional(),
            lines: z.array(z.object({ sign: z.enum([' ', '+', '-', '@']), text, number: count.optional() })),
          }),
        )
        .optional(),
      reply: text.optional(),
      completion: completion.optional(),
      failure: failure.optional(),
      retry: z.enum(['restart', 'turn']).optional(),
      output: text.optional(),
      canReply: flag,
      draft: text,
    }),
    message: z.object({
      id,
      sessionId: id,
      kind: z.enum(['task', 'send', 'ask', 'broadcast', 'note', 'notice', 'event']),
      from: named.optional(),
      preview: line,
      state: z.enum([
        'queued',
        'submitting',
        'delivered',
        'answered',
        'unanswered',
        'drafted',
        'cancelled',
        'failed',
        'unconfirmed',
      ]),
      createdAt: time,
      deadline: time.optional(),
      heldBy: line.optional(),
      reply: text.optional(),
      error: z
        .object({ code: z.string().regex(/^[A-Z_]{1,40}$/) as z.ZodType<ErrorCode>, message: line })
        .optional(),
    }),
  };
}
