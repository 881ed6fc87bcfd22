import { MusterError } from './errors.ts';

const UNIT_MS = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const PART = /(\d+(?:\.\d+)?)(ms|s|m|h|d)/g;

/** Reads `30s`, `10m`, `1h` or `1h30m` as milliseconds. A bare number is refused, as its unit would be a guess. */
export function durationMs(flag: string, text: string, { mayBeZero = false } = {}): number {
  const parts = [...text.matchAll(PART)];
  const total = parts.reduce(
    (sum, [, amount, unit]) => sum + Number(amount) * UNIT_MS[unit as keyof typeof UNIT_MS],
    0,
  );
  if ((total >= 1 || (mayBeZero && text)) && text.replace(PART, '') === '') return Math.round(total);
  throw new MusterError('INVALID_INPUT', `${flag} takes a time such as 30s, 10m or 1h, not "${text}".`);
}
