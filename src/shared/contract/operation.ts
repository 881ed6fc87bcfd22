import type { z } from 'zod';

export interface Operation<Schema extends z.ZodType, Result> {
  input: Schema;
  /** Carries the type only. */
  result?: [Result];
}

export const returns =
  <Result>() =>
  <Schema extends z.ZodType>(input: Schema): Operation<Schema, Result> => ({ input });
