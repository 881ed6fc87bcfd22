import { Trash2 } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import { call } from '../../../bridge.ts';
import { Button, IconButton } from '../../../ui/button.tsx';
import { Dialog, DialogFooter } from '../../../ui/dialog.tsx';
import { FormError, TextField } from '../../../ui/form.tsx';
import { useRequest } from '../../forms/use-request.tsx';
import { closeOverlay } from '../../overlays/store.ts';
import { shortPath } from '../../workspace/store.ts';
import { useLive } from '../use-live.ts';
import { useConductorField } from './conductor-field.tsx';

const loadRoutes = () => call('watcher.routes', {});

export function RoutesDialog(): ReactNode {
  const { value, error: fault } = useLive(loadRoutes);
  const { error, run } = useRequest();
  const [sender, setSender] = useState('');
  const [group, setGroup] = useState('');
  const [conductor, conductorField] = useConductorField();
  const form = useRef<HTMLFormElement>(null);

  async function add(): Promise<void> {
    await call('watcher.route', { sender, conductor, group: group.trim() || undefined });
    setSender('');
  }

  async function remove(key: string): Promise<void> {
    await call('watcher.unroute', { sender: key });
    form.current?.querySelector('input')?.focus();
  }

  return (
    <Dialog isForWriting title="Routes" className="w-170" onClose={closeOverlay}>
      <form
        ref={form}
        className="grid shrink-0 grid-cols-[3fr_2fr_2fr_auto] items-end gap-3 px-5 pb-4"
        onSubmit={(event) => {
          event.preventDefault();
          void run(add);
        }}
      >
        <TextField label="Sender" placeholder="*@example.com" value={sender} onChange={setSender} />
        {conductorField}
        <TextField label="Group" placeholder="Optional" value={group} onChange={setGroup} />
        <Button type="submit" variant="primary" className="mb-0.5" disabled={!sender.trim() || !conductor}>
          Add
        </Button>
      </form>
      {value?.routes.length === 0 && (
        <p className="border-t px-5 py-6 text-center text-muted">
          No routes yet, so every event waits in the inbox.
        </p>
      )}
      <ul aria-label="Routes" className="min-h-0 overflow-y-auto border-t px-5 py-2 empty:hidden">
        {value?.routes.map((route) => (
          <li key={route.sender} className="flex h-8 items-center gap-3">
            <span title={route.name || route.sender} className="min-w-0 flex-3 truncate select-text">
              {route.sender}
            </span>
            <span className="min-w-0 flex-2 truncate">{route.conductor || 'The inbox'}</span>
            <span className="min-w-0 flex-2 truncate text-faint">{route.group}</span>
            <IconButton
              icon={Trash2}
              label={`Remove the route for ${route.sender}`}
              className="ml-6"
              onClick={() => void run(() => remove(route.sender))}
            />
          </li>
        ))}
      </ul>
      <FormError message={error ?? fault} />
      <DialogFooter>
        <span className="mr-auto truncate text-sm text-faint select-text">
          {value && `For all watchers, in ${shortPath(value.file)}`}
        </span>
        <Button onClick={closeOverlay}>Done</Button>
      </DialogFooter>
    </Dialog>
  );
}
