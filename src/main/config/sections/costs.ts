import { z } from 'zod';

const price = z.number().min(0).max(100_000).optional();

/** In US dollars for a million tokens. A kind of token that is left out has no known cost. */
const prices = z.object({
  input_per_mtok: price,
  output_per_mtok: price,
  cache_read_per_mtok: price,
  cache_write_per_mtok: price,
});

export type Prices = z.output<typeof prices>;

export const costs = z
  .object({ pricing: z.object({ overrides: z.record(z.string(), prices).default({}) }).prefault({}) })
  .prefault({});
