import type { ReactNode } from 'react';
import { Dialog } from '../../ui/dialog.tsx';
import { type Choice, PickList } from '../../ui/pick-list.tsx';
import { useWorkspace } from '../workspace/store.ts';
import { closeOverlay, type OverlayProps } from './store.ts';

function pick(choice: Choice): void {
  closeOverlay();
  choice.pick();
}

/** A list to choose one thing from, which follows the workspace. */
export function Picker({ title, emptyText, choices }: OverlayProps<'pick'>): ReactNode {
  useWorkspace();
  return (
    <Dialog bare title={title} className="w-110" onClose={closeOverlay}>
      <PickList
        placeholder={title}
        emptyText={emptyText}
        choices={(query) => choices(query.trim())}
        onPick={pick}
      />
    </Dialog>
  );
}
