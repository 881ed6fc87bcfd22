import type { ReactNode } from 'react';
import { Button } from '../../ui/button.tsx';
import { Dialog, DialogFooter } from '../../ui/dialog.tsx';
import { closeOverlay, type Confirmation } from './store.ts';

export function ConfirmDialog({ title, text, action, variant, onConfirm }: Confirmation): ReactNode {
  return (
    <Dialog title={title} className="w-105" onClose={closeOverlay}>
      <p className="px-5 pb-5 wrap-anywhere text-muted">{text}</p>
      <DialogFooter>
        <Button onClick={closeOverlay}>Cancel</Button>
        <Button
          variant={variant ?? 'danger'}
          onClick={() => {
            closeOverlay();
            onConfirm();
          }}
        >
          {action}
        </Button>
      </DialogFooter>
    </Dialog>
  );
}
