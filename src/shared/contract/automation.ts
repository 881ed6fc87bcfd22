import { z } from 'zod';
import { type Automation, AUTOMATION_KINDS, type TimelineEntry } from '../automation.ts';
import { nothing, title } from './fields.ts';
import { returns } from './operation.ts';

const ref = z.object({ kind: z.enum(AUTOMATION_KINDS), id: title });

export const automationOperations = {
  'automation.list': returns<Automation[]>()(nothing),
  /** Oldest first. */
  'automation.timeline': returns<TimelineEntry[]>()(ref),
  'automation.pause': returns<void>()(ref),
  'automation.resume': returns<void>()(ref),
  'automation.stop': returns<void>()(ref),
};
