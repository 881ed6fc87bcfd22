import { GitBranch } from 'lucide-react';
import type { ReactNode } from 'react';
import { Dialog } from '../../ui/dialog.tsx';
import { type Choice, PickList } from '../../ui/pick-list.tsx';
import { closeOverlay, type OverlayProps } from '../overlays/store.ts';
import { attempt } from '../overlays/toast-store.ts';
import { Age } from '../sessions/age.tsx';
import { shortPath } from '../workspace/store.ts';
import { restore } from './restore.ts';

const TITLE = 'Restore a deleted worktree…';

export function RestorePicker({ saved }: OverlayProps<'restore-worktree'>): ReactNode {
  const sorted = saved.toSorted((a, b) => a.repo.localeCompare(b.repo) || b.savedAt - a.savedAt);
  const choices = sorted.map(({ id, repo, branch = id, summary, savedAt }): Choice => ({
    key: id,
    section: shortPath(repo),
    name: branch,
    content: (
      <>
        <GitBranch className="text-faint" />
        <span className="truncate">{branch}</span>
        <span className="flex-1 truncate text-sm text-faint">{summary}</span>
        <span className="shrink-0 text-xs text-faint">
          <Age since={savedAt} />
        </span>
      </>
    ),
    pick() {
      closeOverlay();
      attempt(restore(id));
    },
  }));
  return (
    <Dialog bare title={TITLE} className="w-150" onClose={closeOverlay}>
      <PickList
        placeholder={TITLE}
        emptyText="Nothing found. Work is saved here when its worktree is deleted."
        choices={() => choices}
      />
    </Dialog>
  );
}
