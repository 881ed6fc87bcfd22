import { Mail } from 'lucide-react';
import type { ReactNode } from 'react';
import { count } from '../../../shared/numbers.ts';
import type { Session } from '../../../shared/session.ts';
import { runCommand } from '../commands/run.ts';

export function QueueBadge({
  session: { id, queuedMessages },
  tabIndex,
}: {
  session: Session;
  tabIndex?: number;
}): ReactNode {
  if (queuedMessages === 0) return null;
  const label = count(queuedMessages, 'queued message');
  return (
    <button
      type="button"
      aria-label={label}
      title={label}
      tabIndex={tabIndex}
      className="flex h-4 shrink-0 items-center gap-1 rounded-sm bg-ink/7 px-1 text-xs text-muted tabular-nums hover:bg-ink/15 hover:text-ink"
      onDoubleClick={(event) => event.stopPropagation()}
      onClick={(event) => {
        event.stopPropagation();
        runCommand('message.queue', { sessionId: id });
      }}
    >
      <Mail className="size-3" />
      {queuedMessages}
    </button>
  );
}
