import type { ReactNode } from 'react';
import type { MaskedKind } from '../../../shared/sharing.ts';

export function MaskedLine({ masked }: { masked: MaskedKind[] }): ReactNode {
  const kinds = masked.map(({ kind, count }) => `${kind} (${count})`).join(', ');
  return (
    <p className="text-sm text-faint">
      {kinds && <span className="block">Masked: {kinds}.</span>}No scanner finds every secret, so read it
      before you send it.
    </p>
  );
}
