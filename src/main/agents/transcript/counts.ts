import { z } from 'zod';

// One impossible figure, as a gateway may report for "unknown", would spoil every total that it is part of.

/** The tokens of a response, or a running total of them. */
export const tokenCount = z.int().min(0).max(1e12).catch(0);

/** In US dollars. Agents write 0 for a model whose price they do not know. */
export const reportedCost = z.number().positive().max(1e6).optional().catch(undefined);
