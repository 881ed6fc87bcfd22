import type { ReactNode } from 'react';
import type { AutomationRef } from '../../../shared/automation.ts';
import { Button } from '../../ui/button.tsx';
import { Dialog, DialogFooter } from '../../ui/dialog.tsx';
import { FormError } from '../../ui/form.tsx';
import { closeOverlay, openOverlay, useOverlay } from '../overlays/store.ts';
import { openPage } from '../pages/store.ts';
import { useRequest } from '../worktrees/use-request.tsx';

export function openDialog(content: ReactNode): void {
  openOverlay({ kind: 'dialog', content });
}

interface FormDialogProps {
  title: string;
  /** The main button's label. */
  action: string;
  canSubmit?: boolean;
  /** A rejection is shown in the form. Otherwise the form closes, unless this has opened another dialog, and the page shows the result. */
  onSubmit(): Promise<AutomationRef | void>;
  children: ReactNode;
}

export function FormDialog({
  title,
  action,
  canSubmit = true,
  onSubmit,
  children,
}: FormDialogProps): ReactNode {
  const { busy, error, consentDialog, run } = useRequest();

  async function finish(): Promise<void> {
    const overlay = useOverlay.getState();
    const made = await onSubmit();
    if (useOverlay.getState() === overlay) closeOverlay();
    if (made) openPage({ name: 'automation', automation: { kind: made.kind, id: made.id } });
  }

  function submit(event: { preventDefault(): void }): void {
    event.preventDefault();
    if (canSubmit) void run(finish);
  }

  if (consentDialog) return consentDialog;
  return (
    <Dialog title={title} className="w-135" onClose={closeOverlay}>
      <form
        className="flex min-h-0 flex-col"
        onSubmit={submit}
        onKeyDown={(event) => event.key === 'Enter' && (event.ctrlKey || event.metaKey) && submit(event)}
      >
        <div className="flex min-h-0 flex-col gap-4 overflow-y-auto px-5 pb-5">{children}</div>
        <FormError message={error} />
        <DialogFooter>
          <Button onClick={closeOverlay}>Cancel</Button>
          <Button type="submit" variant="primary" disabled={!canSubmit || busy}>
            {action}
          </Button>
        </DialogFooter>
      </form>
    </Dialog>
  );
}
