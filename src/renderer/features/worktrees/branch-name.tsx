import { clsx } from 'clsx';
import { GitBranch } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Session } from '../../../shared/session.ts';

/** The branch of a session's worktree. Where its title says it, only the icon. */
export function BranchName({ session, className }: { session: Session; className: string }): ReactNode {
  const { worktree, title } = session;
  if (!worktree) return null;
  const { branch = 'detached', base, ports } = worktree;
  const isInTitle = branch === title || branch === title.toLowerCase().replaceAll(' ', '-');
  const hint = [`Branch ${branch}`, base && `from ${base}`, ports && `ports ${ports.first}–${ports.last}`];
  return (
    <span
      data-branch={branch}
      title={hint.filter(Boolean).join(', ')}
      className={clsx(
        'flex items-center gap-0.5 self-center text-faint',
        isInTitle ? 'shrink-0' : 'min-w-14 shrink-[3]',
        className,
      )}
    >
      <GitBranch className="size-3" />
      {!isInTitle && <span className="truncate">{branch}</span>}
    </span>
  );
}
