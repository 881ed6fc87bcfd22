import { Folder, FolderPlus } from 'lucide-react';
import type { ReactNode } from 'react';
import { Dialog } from '../../ui/dialog.tsx';
import { type Choice, PickList } from '../../ui/pick-list.tsx';
import { search } from '../../ui/search.ts';
import { closeOverlay, type OverlayProps } from '../overlays/store.ts';
import { useWorkspace } from '../workspace/store.ts';
import { groupTrail } from './rows.ts';

function choiceOf(group: string, name: string, Icon: typeof Folder, onPick: (group: string) => void): Choice {
  return {
    key: group,
    section: 'Groups',
    name,
    content: (
      <>
        <Icon className="text-faint" />
        <span className="truncate">{name}</span>
      </>
    ),
    pick() {
      closeOverlay();
      onPick(group);
    },
  };
}

export function GroupPicker({ title, groups, canCreate, onPick }: OverlayProps<'pick-group'>): ReactNode {
  const known = groups.map((group) =>
    choiceOf(group, group ? groupTrail(group) : 'Top level', Folder, onPick),
  );

  function choices(query: string): Choice[] {
    const typed = query.trim();
    const exists = useWorkspace.getState().groups.some(({ path }) => path === typed);
    if (!canCreate || !typed || exists || search(known, typed).length > 0) return known;
    return [choiceOf(typed, `New group “${typed}”`, FolderPlus, onPick)];
  }

  return (
    <Dialog bare title={title} className="w-110" onClose={closeOverlay}>
      <PickList
        placeholder={title}
        emptyText={
          canCreate
            ? 'Type a name for a new group.'
            : 'No such group. Add one with “New group” in the sidebar.'
        }
        choices={choices}
      />
    </Dialog>
  );
}
