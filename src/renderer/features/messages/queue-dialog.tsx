import { type ReactNode, useEffect, useState } from 'react';
import type { Message } from '../../../shared/message.ts';
import { call } from '../../bridge.ts';
import { Button } from '../../ui/button.tsx';
import { Dialog, DialogFooter } from '../../ui/dialog.tsx';
import { closeOverlay, type OverlayProps } from '../overlays/store.ts';
import { attempt } from '../overlays/toast-store.ts';
import { Age } from '../sessions/age.tsx';
import { useSession } from '../workspace/store.ts';

/** A reason that is read from the screen, such as a draft, changes with no patch. */
const REREAD_MS = 2000;

function QueuedMessage({
  message: { id, from, preview, heldBy, createdAt },
}: {
  message: Message;
}): ReactNode {
  return (
    <li className="flex items-center gap-4 border-t px-5 py-2.5">
      <div className="min-w-0 flex-1">
        <div className="flex items-baseline gap-2 text-sm">
          <span className="truncate font-medium">{from?.title ?? 'You'}</span>
          <span className="text-xs text-faint tabular-nums">
            <Age since={createdAt} />
          </span>
        </div>
        <p className="line-clamp-2 wrap-anywhere select-text">{preview}</p>
        <p title={heldBy} className="truncate text-sm text-faint">
          {heldBy ? `Waits, as ${heldBy}` : 'Next to be typed'}
        </p>
      </div>
      <Button onClick={() => attempt(call('message.cancel', { id }))}>Cancel</Button>
    </li>
  );
}

export function QueueDialog({ sessionId }: OverlayProps<'queue'>): ReactNode {
  const session = useSession(sessionId);
  const [queued, setQueued] = useState<Message[]>();
  useEffect(() => {
    if (!session) return closeOverlay();
    const read = (): void =>
      attempt(
        call('message.list', { session: session.id }).then((open) =>
          setQueued(open.filter(({ state }) => state === 'queued')),
        ),
      );
    const timer = setInterval(read, REREAD_MS);
    read();
    return () => clearInterval(timer);
  }, [session]);

  return (
    <Dialog title={`Queued for ${session?.title}`} className="w-130" onClose={closeOverlay}>
      <ul aria-label="Queued messages" className="min-h-0 overflow-y-auto">
        {queued?.map((message) => (
          <QueuedMessage key={message.id} message={message} />
        ))}
      </ul>
      {queued?.length === 0 && <p className="px-5 pb-5 text-muted">No message is waiting.</p>}
      <DialogFooter>
        <Button onClick={closeOverlay}>Done</Button>
      </DialogFooter>
    </Dialog>
  );
}
