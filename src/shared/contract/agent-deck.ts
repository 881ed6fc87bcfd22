import { z } from 'zod';
import type { DeckImport } from '../agent-deck.ts';
import { callerEnv, nothing } from './fields.ts';
import { returns } from './operation.ts';

/** These are about the whole home, whichever profile the request names. */
export const agentDeckOperations = {
  /** Looks for agent-deck's data without opening it. */
  'agentDeck.find': returns<{ isFound: boolean; wasImported: boolean }>()(nothing),
  /** Adds what no earlier import has brought. It starts nothing. */
  'agentDeck.import': returns<DeckImport>()(z.object({ dryRun: z.boolean().default(false), callerEnv })),
};
