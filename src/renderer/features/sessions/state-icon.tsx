import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import type { Completion, SessionState } from '../../../shared/session.ts';
import { STATE_LABELS } from './states.ts';

const outline = { fill: 'none', stroke: 'currentColor', strokeWidth: 1.4 };
const mark = { fill: 'none', strokeWidth: 1.5, strokeLinecap: 'round', strokeLinejoin: 'round' } as const;

/** Each state has a shape of its own, so none depends on colour. */
const SHAPES: Record<SessionState, ReactNode> = {
  queued: <circle cx="7" cy="7" r="4.3" {...outline} strokeDasharray="0.1 3.28" strokeLinecap="round" />,
  starting: <circle cx="7" cy="7" r="4.3" {...outline} strokeDasharray="2.5 2" />,
  working: (
    <>
      <circle cx="7" cy="7" r="6" opacity="0.22" />
      <circle cx="7" cy="7" r="3.5" />
    </>
  ),
  blocked: <rect x="2.5" y="2.5" width="9" height="9" rx="1.6" transform="rotate(45 7 7)" />,
  finished: <path d="M7 1.8a5.2 5.2 0 0 1 0 10.4H2.6a.8.8 0 0 1-.8-.8V7A5.2 5.2 0 0 1 7 1.8Z" />,
  idle: <circle cx="7" cy="7" r="4.3" {...outline} />,
  failed: (
    <>
      <path d="M7 2.2 12.4 11.6H1.6Z" stroke="currentColor" strokeWidth="1.6" strokeLinejoin="round" />
      <path d="M7 5.4v2.4M7 10.2v.01" className="stroke-terminal" {...mark} />
    </>
  ),
  stopped: <rect x="3.5" y="3.5" width="7" height="7" rx="1.4" opacity="0.6" />,
};

const COMPLETION_MARKS = { ok: 'm4.5 7.2 1.8 1.8 3.2-3.7', fail: 'm5 5 4 4m0-4-4 4' };

const COLORS: Record<SessionState, string> = {
  queued: 'text-faint',
  starting: 'text-faint',
  working: 'text-working',
  blocked: 'text-blocked',
  finished: 'text-finished',
  idle: 'text-faint',
  failed: 'text-failed',
  stopped: 'text-faint',
};

interface StateIconProps {
  state: SessionState;
  completion?: Completion;
  /** Set where the state is also written out. */
  decorative?: boolean;
}

export function StateIcon({ state, completion, decorative }: StateIconProps): ReactNode {
  const done = state === 'finished' ? completion?.status : undefined;
  const label = done ? `Done: ${done === 'ok' ? 'succeeded' : 'failed'}` : STATE_LABELS[state];
  return (
    <svg
      viewBox="0 0 14 14"
      fill="currentColor"
      className={clsx('size-3.5 shrink-0', COLORS[state])}
      {...(decorative ? { 'aria-hidden': true } : { role: 'img', 'aria-label': label })}
    >
      {done ? <circle cx="7" cy="7" r="6" /> : SHAPES[state]}
      {done && <path d={COMPLETION_MARKS[done]} className="stroke-terminal" {...mark} />}
    </svg>
  );
}
