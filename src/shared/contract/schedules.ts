import { z } from 'zod';
import { DEFAULT_KEEP, type Schedule } from '../schedule.ts';
import { folder, group, line, messageText, nothing, session, title } from './fields.ts';
import { returns } from './operation.ts';

const times = {
  cron: line(200).min(1, 'must not be empty'),
  /** An IANA name; by default the engine's own. */
  timeZone: title.optional(),
};
/** Its name or id. */
const named = z.object({ schedule: title });

export const scheduleOperations = {
  'schedule.list': returns<Schedule[]>()(nothing),
  /** It takes either `session` or `launch`. From an agent it is only proposed, unless it prompts that agent itself. */
  'schedule.add': returns<Schedule>()(
    z.object({
      name: line(80).min(1, 'must not be empty'),
      ...times,
      text: messageText.refine((value) => value.length <= 20_000, 'must be at most 20,000 characters'),
      session: session.optional(),
      launch: z
        .object({
          path: folder,
          command: line(4000).min(1, 'must not be empty').optional(),
          model: line(200).optional(),
          group: group.optional(),
          account: title.optional(),
          inWorktree: z.boolean().default(false),
          keep: z
            .int('must be a whole number')
            .min(1, 'must be at least 1')
            .max(100, 'must be at most 100')
            .default(DEFAULT_KEEP),
        })
        .optional(),
      /** The name or id of a schedule that gets these settings, and keeps its timeline. */
      replaces: title.optional(),
    }),
  ),
  /** The next three times. */
  'schedule.preview': returns<number[]>()(z.object(times)),
  /** Runs it now, besides its set times. It is refused while the last run goes on. */
  'schedule.run': returns<Schedule>()(named),
  /** Its sessions stay. */
  'schedule.remove': returns<Schedule>()(named),
};
