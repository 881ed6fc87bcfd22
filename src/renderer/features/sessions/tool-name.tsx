import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import type { Session } from '../../../shared/session.ts';

/** What a session runs, unless its title says so. */
export function ToolName({ session, className }: { session: Session; className: string }): ReactNode {
  const name = (session.tool === 'shell' && session.command) || session.tool;
  if (name === session.title) return null;
  return (
    <span title={name} className={clsx('shrink-0 truncate text-faint', className)}>
      {name}
    </span>
  );
}
