import { type ReactNode, useCallback, useRef } from 'react';
import type { WatcherEvent } from '../../../../shared/watcher.ts';
import { call } from '../../../bridge.ts';
import { Button } from '../../../ui/button.tsx';
import { Dialog, DialogFooter } from '../../../ui/dialog.tsx';
import { FormError } from '../../../ui/form.tsx';
import { useRequest } from '../../forms/use-request.tsx';
import { closeOverlay } from '../../overlays/store.ts';
import { useLive } from '../use-live.ts';
import { useConductorField } from './conductor-field.tsx';

const SHOWN = 100;

export function WaitingDialog({ name }: { name: string }): ReactNode {
  const { value: events, error: fault } = useLive(
    useCallback(() => call('watcher.waiting', { name }), [name]),
  );
  const { error, run } = useRequest();
  const [conductor, conductorField] = useConductorField();
  const top = useRef<HTMLDivElement>(null);

  /** The button that was pressed goes with its row. */
  const act = (request: () => Promise<unknown>) => (): void =>
    void run(() => request().then(() => top.current?.querySelector('select')?.focus()));
  const settle = (chosen: WatcherEvent[], to?: string) =>
    act(() => call('watcher.settle', { ids: chosen.map(({ id }) => id), conductor: to }));

  return (
    <Dialog title={`Waiting in ${name}`} className="w-190" onClose={closeOverlay}>
      <div ref={top} className="w-70 shrink-0 px-5 pb-4">
        {conductorField}
      </div>
      {events?.length === 0 && (
        <p className="border-t px-5 py-6 text-center text-muted">No event is waiting.</p>
      )}
      <ul aria-label="Waiting events" className="min-h-0 divide-y overflow-y-auto border-t px-5 empty:hidden">
        {events?.slice(0, SHOWN).map((event) => (
          <li key={event.id} className="flex items-center gap-1.5 py-2">
            <div className="mr-auto min-w-0 pr-3 select-text">
              <p title={event.sender} className="truncate font-medium">
                {event.sender}
              </p>
              <p title={event.subject} className="truncate text-sm text-muted">
                {event.subject}
              </p>
              {event.doubt && <p className="text-sm text-failed">May be forged: {event.doubt}.</p>}
            </div>
            {!event.doubt && (
              <Button
                disabled={!conductor}
                onClick={act(() => call('watcher.route', { sender: event.sender, conductor }))}
              >
                Route sender
              </Button>
            )}
            <Button disabled={!conductor} onClick={settle([event], conductor)}>
              Send once
            </Button>
            <Button onClick={settle([event])}>Dismiss</Button>
          </li>
        ))}
      </ul>
      <FormError message={error ?? fault} />
      <DialogFooter>
        {events && events.length > SHOWN && (
          <span className="mr-auto text-sm text-faint">
            The oldest {SHOWN} of {events.length}
          </span>
        )}
        <Button disabled={!events?.length} onClick={settle(events ?? [])}>
          Dismiss all
        </Button>
        <Button onClick={closeOverlay}>Done</Button>
      </DialogFooter>
    </Dialog>
  );
}
