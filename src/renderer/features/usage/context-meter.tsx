import { type ReactNode, useEffect, useState } from 'react';
import { Paced } from '../../../shared/paced.ts';
import type { Session } from '../../../shared/session.ts';
import { type ContextFill, describeContext, formatTokens } from '../../../shared/usage.ts';
import { call } from '../../bridge.ts';
import { runCommand } from '../commands/run.ts';
import { Meter } from './meter.tsx';

/** A transcript trails what its agent reports. */
const AFTER_CHANGE_MS = 1000;

function useContextFill({ id, conversationId }: Session): ContextFill | null {
  const key = `${id} ${conversationId}`;
  const [known, setKnown] = useState<{ key: string; fill: ContextFill | null }>();
  useEffect(() => {
    let isCurrent = true;
    async function read(): Promise<void> {
      const fill = await call('usage.context', { session: id }).catch(() => null);
      if (isCurrent) setKnown({ key, fill });
    }
    const later = new Paced(read, AFTER_CHANGE_MS);
    void read();
    const unsubscribe = window.muster.subscribe((push) => {
      const hasChanged = push.type === 'patch' && push.patch.sessions?.some((session) => session.id === id);
      if (hasChanged || (push.type === 'context' && push.sessionId === id)) later.request();
    });
    return () => {
      isCurrent = false;
      later.cancel();
      unsubscribe();
    };
  }, [id, key]);
  return known?.key === key ? known.fill : null;
}

/** How full a session's context is: in percent where the agent reports its size, and otherwise in tokens. */
export function ContextMeter({ session }: { session: Session }): ReactNode {
  const fill = useContextFill(session);
  if (!fill) return null;
  const percent = fill.size && (100 * fill.tokens) / fill.size;
  return (
    <button
      type="button"
      data-context
      title={describeContext(fill)}
      className="flex h-6 shrink-0 items-center gap-1.5 rounded-sm px-1.5 text-xs text-faint tabular-nums hover:bg-selected hover:text-ink @max-2xs:hidden"
      onClick={(event) => {
        event.stopPropagation();
        runCommand('page.usage');
      }}
    >
      {percent !== undefined && (
        <Meter label="Context" percent={percent} className="h-1 w-7 @max-sm:hidden" />
      )}
      {percent === undefined
        ? `${formatTokens(fill.tokens)} tokens`
        : `${percent < 1 ? '<1' : Math.round(percent)}%`}
      <span className="-ml-0.5 @max-lg:hidden">{percent === undefined ? 'in context' : 'of context'}</span>
    </button>
  );
}
