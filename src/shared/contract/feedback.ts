import { z } from 'zod';
import type { MaskedKind } from '../sharing.ts';
import { callerEnv, text } from './fields.ts';
import { returns } from './operation.ts';

export const feedbackOperations = {
  /** A bug report in Markdown. Nothing is sent. */
  'feedback.prepare': returns<{ text: string; masked: MaskedKind[] }>()(
    z.object({ description: text.max(20_000, 'must be at most 20,000 characters').default(''), callerEnv }),
  ),
};
