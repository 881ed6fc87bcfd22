import { Folder } from 'lucide-react';
import type { ReactNode } from 'react';
import { Dialog } from '../../ui/dialog.tsx';
import { type Choice, PickList } from '../../ui/pick-list.tsx';
import { closeOverlay, type OverlayProps } from '../overlays/store.ts';
import { groupTrail } from './rows.ts';

export function GroupPicker({ title, groups, onPick }: OverlayProps<'pick-group'>): ReactNode {
  const choices = groups.map((group): Choice => {
    const name = group ? groupTrail(group) : 'Top level';
    return {
      key: group,
      section: 'Groups',
      name,
      content: (
        <>
          <Folder className="text-faint" />
          <span className="truncate">{name}</span>
        </>
      ),
      pick() {
        closeOverlay();
        onPick(group);
      },
    };
  });
  return (
    <Dialog bare title={title} className="w-110" onClose={closeOverlay}>
      <PickList
        placeholder={title}
        emptyText="No such group. Add one with “New group” in the sidebar."
        choices={() => choices}
      />
    </Dialog>
  );
}
