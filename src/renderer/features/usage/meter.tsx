import { clsx } from 'clsx';
import type { ReactNode } from 'react';

const HIGH_PERCENT = 80;
const FULL_PERCENT = 95;

/** How full something is. It takes a colour only when it is nearly so. */
export function Meter({
  label,
  percent,
  className,
}: {
  label: string;
  percent: number;
  className: string;
}): ReactNode {
  const shown = Math.min(Math.round(percent), 100);
  const colour = shown >= FULL_PERCENT ? 'bg-failed' : shown >= HIGH_PERCENT ? 'bg-blocked' : 'bg-faint';
  return (
    <span
      role="meter"
      aria-label={label}
      aria-valuenow={shown}
      aria-valuemin={0}
      aria-valuemax={100}
      className={clsx('block overflow-hidden rounded-full bg-line-strong/60', className)}
    >
      <span className={clsx('block h-full', colour)} style={{ width: `${shown}%` }} />
    </span>
  );
}
