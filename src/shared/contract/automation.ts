import { z } from 'zod';
import { type Automation, AUTOMATION_KINDS, type Escalation, type TimelineEntry } from '../automation.ts';
import { draftText, line, messageText, nothing, session, text, title } from './fields.ts';
import { returns } from './operation.ts';

const ref = z.object({ kind: z.enum(AUTOMATION_KINDS), id: title });
const id = text.min(1, 'must name an escalation');

export const automationOperations = {
  'automation.list': returns<Automation[]>()(nothing),
  /** Oldest first. */
  'automation.timeline': returns<TimelineEntry[]>()(ref),
  'automation.pause': returns<void>()(ref),
  'automation.resume': returns<void>()(ref),
  'automation.stop': returns<void>()(ref),

  /** One that the same session has open in the same words is returned, and not raised again. */
  'escalation.raise': returns<Pick<Escalation, 'id' | 'title' | 'sessionId'>>()(
    z.object({
      text: messageText.refine((value) => value.length <= 20_000, 'must be at most 20,000 characters'),
      title: title.optional(),
      /** The session that gets the reply; by default the caller's. */
      session: session.optional(),
      choices: z.array(line(200).min(1, 'must not be empty')).max(9, 'must be at most 9').optional(),
    }),
  ),
  /** Hands the user's words, or one of its choices, to what raised it, and closes it. */
  'escalation.reply': returns<Escalation>()(z.object({ id, text: messageText })),
  'escalation.dismiss': returns<Escalation>()(z.object({ id })),
  'escalation.saveDraft': returns<void>()(z.object({ id, text: draftText })),
};
