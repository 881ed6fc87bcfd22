import { z } from 'zod';

// The plain values in what a host sends.

export const cut = (limit: number): z.ZodType<string> =>
  z.string().transform((value) => value.slice(0, limit));
export const word = z.string().max(1000);
export const line = cut(2000);
export const text = z.string();
export const lines = z.array(line);
export const flag = z.boolean().optional();
export const time = z.number().min(0).max(8e15);
export const count = z.int();
