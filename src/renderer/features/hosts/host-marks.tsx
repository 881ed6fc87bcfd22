import { clsx } from 'clsx';
import { Unplug } from 'lucide-react';
import type { ReactNode } from 'react';
import { STATE_LABELS, useLostHost } from './store.ts';

/** Beside a host's name in the sidebar. */
export function HostState({ name }: { name: string }): ReactNode {
  const host = useLostHost(name);
  if (!host) return null;
  return (
    <span
      title={host.cause}
      className={clsx(
        'shrink-0 text-xs font-normal',
        host.state === 'failed' ? 'text-failed' : 'text-blocked-ink',
      )}
    >
      {STATE_LABELS[host.state]}
    </span>
  );
}

/** Lies over a pane, so that the terminal keeps its size. */
export function LostHostNote({ name }: { name: string }): ReactNode {
  const host = useLostHost(name);
  if (!host) return null;
  return (
    <div
      role="status"
      className="absolute inset-x-3 top-3 z-20 mx-auto flex max-w-140 gap-2.5 rounded-lg border bg-chrome px-3 py-2 text-sm shadow-md"
    >
      <Unplug className={clsx('mt-0.5', host.state === 'failed' ? 'text-failed' : 'text-blocked')} />
      <div className="min-w-0 wrap-anywhere select-text">
        <p className="font-medium">
          {STATE_LABELS[host.state].replace('…', '')} to {host.name}
        </p>
        <p className="text-muted">{host.cause} Keys are not sent until it is back.</p>
      </div>
    </div>
  );
}
