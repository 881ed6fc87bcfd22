import type { Caller } from '../../shared/wire.ts';
import type { Adapter } from '../agents/adapter.ts';
import { findTool } from '../agents/tools.ts';
import type { SessionRecord } from '../registry/records.ts';
import { lineage } from '../system/processes.ts';
import type { Lifecycle } from './lifecycle.ts';
import type { Services } from './services.ts';

type Parts = Pick<Services, 'registry' | 'config'> & { lifecycle: Lifecycle };

export interface Sender {
  session: SessionRecord;
  /** False for a shell, where it is the user who types. */
  isAgent: boolean;
}

/** What runs in a session, or would. */
export function adapterOf({ lifecycle, config }: Parts, session: SessionRecord): Adapter | undefined {
  return lifecycle.monitor(session.id)?.adapter ?? findTool(config.current, session.tool);
}

/** The session that a request comes from: by the id that it gives, or else by its process's ancestry. */
export async function callerOf(parts: Parts, caller: Caller | undefined): Promise<Sender | undefined> {
  if (!caller) return undefined;
  let session = parts.registry.session(caller.sessionId ?? '');
  if (!session) {
    const ancestors = new Set<number | undefined>(await lineage(caller.pid));
    session = parts.registry.session(
      parts.lifecycle.monitors().find(({ pid }) => ancestors.has(pid))?.sessionId ?? '',
    );
  }
  return session && { session, isAgent: !!adapterOf(parts, session)?.takesTask };
}
