import { MusterError } from './errors.ts';

/** Such as "1 file" and "1,200 files". */
export function count(amount: number, noun: string): string {
  // Intl takes milliseconds to load, which the command cannot spare.
  const digits = String(amount).replace(/\B(?=(\d{3})+$)/g, ',');
  return `${digits} ${noun}${amount === 1 ? '' : 's'}`;
}

/** Reads what was typed for a flag or a field, if anything was. */
export function wholeNumber(name: string, text: string): number;
export function wholeNumber(name: string, text: string | undefined): number | undefined;
export function wholeNumber(name: string, text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  if (/^\d{1,15}$/.test(text.trim())) return Number(text);
  throw new MusterError('INVALID_INPUT', `${name} takes a whole number, not "${text}".`);
}
