import type { MaskedKind } from '../../shared/sharing.ts';
import { table } from './table.ts';

export function maskingSummary({ masked }: { masked?: MaskedKind[] }): string {
  if (!masked) return 'Nothing was masked: it may hold secrets.';
  const advice = 'No scanner finds every secret, so read it before you share it.';
  if (masked.length === 0) return `Found nothing to mask. ${advice}`;
  return `Masked:\n${table(masked.map(({ kind, count }) => [`  ${kind}`, `${count}`]))}\n${advice}`;
}
