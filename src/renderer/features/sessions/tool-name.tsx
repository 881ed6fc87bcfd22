import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import { DEFAULT_ACCOUNT } from '../../../shared/account.ts';
import type { Session } from '../../../shared/session.ts';

/** What a session runs, and under which account, unless its title says so. */
export function ToolName({ session, className }: { session: Session; className: string }): ReactNode {
  const tool = (session.tool === 'shell' && session.command) || session.tool;
  const name = session.account && session.account !== DEFAULT_ACCOUNT ? `${tool} · ${session.account}` : tool;
  if (name === session.title) return null;
  return (
    <span title={name} className={clsx('shrink-0 truncate text-faint', className)}>
      {name}
    </span>
  );
}
