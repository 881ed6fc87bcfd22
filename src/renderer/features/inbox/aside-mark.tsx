import { AlarmClock, BellOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { clockTime } from '../../ui/clock-time.ts';

/** Says on a row why it calls for no attention. */
export function AsideMark({
  isMuted,
  snoozedUntil,
}: {
  isMuted?: boolean;
  snoozedUntil?: number;
}): ReactNode {
  if (!isMuted && !snoozedUntil) return null;
  const label = isMuted || !snoozedUntil ? 'Muted' : `Snoozed until ${clockTime(snoozedUntil)}`;
  return (
    <span role="img" aria-label={label} title={label} className="shrink-0 text-faint [&>svg]:size-3">
      {isMuted ? <BellOff /> : <AlarmClock />}
    </span>
  );
}
