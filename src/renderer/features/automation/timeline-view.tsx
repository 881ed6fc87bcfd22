import { type ReactNode, useCallback, useState } from 'react';
import type { AutomationRef } from '../../../shared/automation.ts';
import { call } from '../../bridge.ts';
import { Button } from '../../ui/button.tsx';
import { clockTime } from '../../ui/clock-time.ts';
import { Warning } from '../../ui/form.tsx';
import { useLive } from './use-live.ts';

const AT_FIRST = 50;

/** A goal's events have agent-deck's names, which scripts read. */
const PLAIN_NAMES: Record<string, string> = {
  spawned: 'Started',
  verifier_check: 'Checked',
  finalize: 'Ended',
};

const eventName = (event: string): string =>
  PLAIN_NAMES[event] ?? event.charAt(0).toUpperCase() + event.slice(1).replaceAll('_', ' ');

function Detail({ text }: { text: string }): ReactNode {
  const [first, ...rest] = text.trim().split('\n');
  if (rest.length === 0) return <p className="wrap-anywhere text-muted select-text">{first}</p>;
  return (
    <details>
      <summary className="w-fit rounded-sm wrap-anywhere text-muted">{first}</summary>
      <pre className="mt-1.5 rounded-md border bg-chrome px-3 py-2 font-mono text-sm whitespace-pre-wrap wrap-anywhere select-text">
        {rest.join('\n').replace(/^\n+/, '')}
      </pre>
    </details>
  );
}

/** Newest first. */
export function TimelineView({ kind, id }: AutomationRef): ReactNode {
  const { value: entries, error } = useLive(
    useCallback(() => call('automation.timeline', { kind, id }), [kind, id]),
  );
  const [isWhole, setWhole] = useState(false);
  if (error) return <Warning>The timeline cannot be read. {error}</Warning>;
  if (!entries) return null;
  if (entries.length === 0) return <p className="text-muted">Nothing has happened yet.</p>;
  const shown = [...entries.entries()].slice(isWhole ? 0 : -AT_FIRST).reverse();
  return (
    <>
      <ol aria-label="Timeline" className="grid grid-cols-[auto_minmax(0,1fr)] gap-x-4 gap-y-2.5">
        {shown.map(([index, { at, event, detail }]) => (
          <li key={index} className="col-span-2 grid grid-cols-subgrid">
            <time
              dateTime={new Date(at).toISOString()}
              className="text-right text-sm/5 whitespace-nowrap text-faint tabular-nums"
            >
              {clockTime(at)}
            </time>
            <div>
              <p className="font-medium">{eventName(event)}</p>
              {detail && <Detail text={detail} />}
            </div>
          </li>
        ))}
      </ol>
      {shown.length < entries.length && (
        <Button className="mt-4" onClick={() => setWhole(true)}>
          Show {entries.length - shown.length} earlier
        </Button>
      )}
    </>
  );
}
