import { Check } from 'lucide-react';
import type { ReactNode } from 'react';

/** Marks the choice that is in force. */
export function Tick({ on }: { on: boolean }): ReactNode {
  return <span className="w-3.5 shrink-0 text-faint">{on && <Check aria-label="Current" />}</span>;
}
