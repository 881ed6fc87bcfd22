import { type ReactNode, useEffect } from 'react';
import { type Chat, type Pairing, PAIRING_MINUTES } from '../../../shared/chat.ts';
import { call } from '../../bridge.ts';
import { Button } from '../../ui/button.tsx';
import { clockTime } from '../../ui/clock-time.ts';
import { Dialog, DialogFooter } from '../../ui/dialog.tsx';
import { copyText } from '../overlays/copy.ts';
import { closeOverlay } from '../overlays/store.ts';
import { announce, attempt } from '../overlays/toast-store.ts';
import { useLive } from './use-live.ts';

const load = (): Promise<Chat[]> => call('chat.list', {});

function useUsers(name: string): Chat['users'] | undefined {
  return useLive(load).value?.find((chat) => chat.name === name)?.users;
}

/** It closes by itself once the code has been used. */
export function PairingDialog({ chat, code, link }: Pairing): ReactNode {
  const isNew = ({ pairedAt }: Chat['users'][number]): boolean =>
    chat.users.every((user) => user.pairedAt !== pairedAt);
  const paired = useUsers(chat.name)?.find(isNew)?.name;
  useEffect(() => {
    if (paired === undefined) return;
    closeOverlay();
    announce(`${paired} is paired.`);
  }, [paired]);

  const copy = (text: string, what: string) => () => attempt(copyText(text, `The ${what} is copied.`));
  return (
    <Dialog title={`Pair with ${chat.bot}`} className="w-115" onClose={closeOverlay}>
      <div className="flex flex-col gap-3 px-5 pb-5">
        <p>Send the bot this code, in the conversation where you want its messages.</p>
        <code className="rounded-md border bg-chrome py-4 text-center font-mono text-[22px]/8 tracking-wider select-all">
          {code}
        </code>
        <p className="text-sm text-muted">
          It works once, within {PAIRING_MINUTES} minutes. Whoever sends it can approve what your agents ask.
        </p>
      </div>
      <DialogFooter>
        {link && <Button onClick={copy(link, 'link')}>Copy link</Button>}
        <Button autoFocus variant="primary" onClick={copy(code, 'code')}>
          Copy code
        </Button>
      </DialogFooter>
    </Dialog>
  );
}

export function PeopleDialog({ name }: Pick<Chat, 'name'>): ReactNode {
  const users = useUsers(name);
  return (
    <Dialog title={`Paired with ${name}`} className="w-115" onClose={closeOverlay}>
      <div className="flex min-h-0 flex-col gap-2 overflow-y-auto px-5 pb-5">
        {users?.length === 0 && <p className="text-muted">Nobody. “Pair…” makes a code.</p>}
        {users?.map((user) => (
          <div key={user.id} className="flex items-center gap-3">
            <span className="truncate font-medium">{user.name}</span>
            <span className="mr-auto shrink-0 text-sm text-faint">since {clockTime(user.pairedAt)}</span>
            <Button
              aria-label={`Unpair ${user.name}`}
              onClick={() => attempt(call('chat.unpair', { name, user: user.id }))}
            >
              Unpair
            </Button>
          </div>
        ))}
      </div>
    </Dialog>
  );
}
