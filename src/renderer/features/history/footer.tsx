import { CircleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { KeyHint } from '../commands/key-cap.tsx';
import { useHistory } from './store.ts';

/** Why an answer may not be whole. */
export function IndexBanner(): ReactNode {
  const index = useHistory((state) => state.index);
  const [problem, ...others] = index?.problems ?? [];
  const progress = index?.progress;
  const percent = Math.floor((progress?.share ?? 0) * 100);
  return (
    <div
      role="status"
      className="shrink-0 text-sm text-muted *:flex *:items-center *:gap-2.5 *:border-b *:px-4 *:py-2"
    >
      {index && !index.isCurrent && (
        <div>
          <span className="flex-1 truncate">Still indexing, so results may be missing.</span>
          {progress && (
            <span aria-hidden className="shrink-0 text-xs text-faint tabular-nums">
              {progress.done.toLocaleString()} of {progress.total.toLocaleString()}
            </span>
          )}
          <div
            role="progressbar"
            aria-label="Indexing"
            aria-valuenow={percent}
            className="h-1 w-28 shrink-0 overflow-hidden rounded-full bg-line"
          >
            <div className="h-full bg-accent" style={{ width: `${percent}%` }} />
          </div>
        </div>
      )}
      {problem && (
        <div title={index?.problems.slice(0, 20).join('\n')} className="bg-blocked/10 text-ink select-text">
          <CircleAlert className="text-blocked-ink" />
          <span className="wrap-anywhere">
            Results may be missing. {problem} {others.length > 0 && `(and ${others.length} more)`}
          </span>
        </div>
      )}
    </div>
  );
}

export function KeyHints({ hints, children }: { hints: string[][]; children?: ReactNode }): ReactNode {
  return (
    <footer className="flex h-8 shrink-0 items-center gap-4 overflow-hidden border-t px-4 text-xs whitespace-nowrap text-faint">
      {hints.map(([keys = '', label]) => (
        <KeyHint key={label} keys={keys}>
          {label}
        </KeyHint>
      ))}
      <span role="status" className="ml-auto">
        {children}
      </span>
    </footer>
  );
}
