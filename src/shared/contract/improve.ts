import { z } from 'zod';
import { type Draft, type Improvement, MAX_ISSUE_BODY } from '../improve.ts';
import { line, text, timeoutMs, title } from './fields.ts';
import { returns } from './operation.ts';

const conductor = title;
const finding = z
  .string()
  .toUpperCase()
  .regex(/^F\d{1,6}$/, 'must be an id such as F1');

export const improveOperations = {
  /** Starts a run, or goes on with one that was paused. One that is under way is left as it is. */
  'improve.run': returns<Improvement>()(
    z.object({
      conductor,
      /** By default the conductor's own. */
      agent: title.optional(),
      model: line(200).optional(),
      /** The rest between two analysts. */
      paceMs: timeoutMs.optional(),
      /** The most parts to analyse. */
      limit: z.int().min(1, 'must be at least 1').max(1000, 'must be at most 1000').optional(),
    }),
  ),
  /** With `patienceMs`, it first waits that long for a change in work that is under way. */
  'improve.get': returns<Improvement>()(
    z.object({ conductor, patienceMs: z.int().min(0).max(60_000).default(0) }),
  ),
  /** Starts to draft an issue, in place of an earlier draft. `text` replaces the finding's; its first line is the title. */
  'improve.draft': returns<Draft>()(
    z.object({
      conductor,
      finding,
      text: text
        .trim()
        .min(1, 'must not be empty')
        .max(MAX_ISSUE_BODY, 'must be at most 20,000 characters')
        .optional(),
    }),
  ),
  /** For the user alone, who confirms the text by its checksum. */
  'improve.file': returns<Draft>()(
    z.object({
      conductor,
      finding,
      repository: z
        .string()
        .trim()
        .max(200)
        .regex(/^(\w[\w.-]*\/)?\w[\w-]*\/[\w.-]+$/, 'must be OWNER/NAME, or HOST/OWNER/NAME'),
      checksum: line(100),
    }),
  ),
};
