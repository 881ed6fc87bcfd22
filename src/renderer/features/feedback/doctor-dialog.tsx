import { CircleAlert, CircleCheck, Info } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Check } from '../../../shared/contract.ts';
import { call } from '../../bridge.ts';
import { Button } from '../../ui/button.tsx';
import { Dialog, DialogBody, DialogFooter } from '../../ui/dialog.tsx';
import { FormError } from '../../ui/form.tsx';
import { useLoaded } from '../../ui/use-loaded.ts';
import { closeOverlay, openOverlay } from '../overlays/store.ts';

const MARKS: Record<Check['result'], ReactNode> = {
  ok: <CircleCheck role="img" aria-label="In order" className="mt-[3px] text-working" />,
  note: <Info role="img" aria-label="Note" className="mt-[3px] text-blocked-ink" />,
  broken: <CircleAlert role="img" aria-label="Broken" className="mt-[3px] text-failed" />,
};

const load = () => call('engine.doctor', {});

export function DoctorDialog(): ReactNode {
  const { value, error } = useLoaded(load);
  return (
    <Dialog title="Health check" className="w-170" onClose={closeOverlay}>
      <DialogBody takesFocus>
        {!value && !error && (
          <p className="text-muted">Checking the terminals, the agents and the settings…</p>
        )}
        <ul
          aria-label="Checks"
          className="grid grid-cols-[auto_auto_minmax(0,1fr)] gap-x-3 gap-y-2 empty:hidden"
        >
          {value?.checks.map(({ name, result, detail }, index) => (
            <li key={index} className="col-span-3 grid grid-cols-subgrid">
              {MARKS[result]}
              <span className="font-medium">{name}</span>
              <span className="whitespace-pre-wrap wrap-anywhere text-muted select-text">{detail}</span>
            </li>
          ))}
        </ul>
      </DialogBody>
      <FormError message={error} />
      <DialogFooter>
        <Button onClick={() => openOverlay({ kind: 'feedback' })}>Report a problem…</Button>
        <Button onClick={closeOverlay}>Done</Button>
      </DialogFooter>
    </Dialog>
  );
}
