import { Eraser, FolderGit2, GitMerge, History, Trash2 } from 'lucide-react';
import type { Session } from '../../../shared/session.ts';
import { call } from '../../bridge.ts';
import type { Command } from '../commands/command.ts';
import { openOverlay, type WorktreeDialog } from '../overlays/store.ts';
import { attempt } from '../overlays/toast-store.ts';
import { getSession } from '../workspace/store.ts';

function opens(kind: WorktreeDialog, applies: (session: Session) => unknown): Command['action'] {
  return ({ sessionId }) => {
    const session = getSession(sessionId);
    return session && applies(session) ? () => openOverlay({ kind, session }) : undefined;
  };
}

export const worktreeCommands = [
  {
    id: 'worktree.fork',
    label: 'Fork session into a worktree…',
    short: 'Fork into a worktree…',
    icon: FolderGit2,
    menu: 'Session',
    action: opens('fork-worktree', ({ canFork }) => canFork),
  },
  {
    id: 'worktree.finish',
    label: 'Finish worktree…',
    needs: 'This session has no worktree to finish.',
    short: 'Finish…',
    icon: GitMerge,
    menu: 'Session',
    action: opens('finish-worktree', ({ worktree }) => worktree),
  },
  {
    id: 'worktree.remove',
    label: 'Delete worktree…',
    icon: Trash2,
    menu: 'Session',
    danger: true,
    action: opens('remove-worktree', ({ worktree }) => worktree?.createdFolder),
  },
  {
    id: 'worktree.cleanup',
    label: 'Clean up worktrees…',
    icon: Eraser,
    menu: 'Session',
    action: () => () => openOverlay({ kind: 'clean-worktrees' }),
  },
  {
    id: 'worktree.restore',
    label: 'Restore a deleted worktree…',
    icon: History,
    menu: 'Session',
    action: () => () =>
      attempt(
        call('worktree.list', {}).then(({ saved }) => openOverlay({ kind: 'restore-worktree', saved })),
      ),
  },
] as const satisfies Command[];
