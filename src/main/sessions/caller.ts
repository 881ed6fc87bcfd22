import { MusterError } from '../../shared/errors.ts';
import type { Caller } from '../../shared/wire.ts';
import type { Adapter } from '../agents/adapter.ts';
import { findTool } from '../agents/tools.ts';
import type { SessionRecord } from '../registry/records.ts';
import { lineage } from '../system/processes.ts';
import type { Lifecycle } from './lifecycle.ts';
import type { Services } from './services.ts';

type Parts = Pick<Services, 'registry' | 'config'> & { lifecycle: Lifecycle };
type Profile = Parts & Pick<Services, 'messages'>;

export interface Sender {
  /** Absent for an agent outside Muster. */
  session?: SessionRecord;
  /** False for a shell, where it is the user who types. */
  isAgent: boolean;
  /** The session's own profile, if it is not the one that is asked. */
  elsewhere?: Profile;
}

/** What runs in a session, or would. */
export function adapterOf({ lifecycle, config }: Parts, session: SessionRecord): Adapter | undefined {
  return lifecycle.monitor(session.id)?.adapter ?? findTool(config.current, session.tool);
}

export function isAgentSession(parts: Parts, session: SessionRecord): boolean {
  return !!adapterOf(parts, session)?.takesTask;
}

/**
 * The session that a request comes from: by the id that it gives, or else by its process's ancestry.
 * All profiles are searched, since an agent that names another one is still an agent.
 */
export async function callerOf(
  parts: Parts & { everyProfile(): Profile[] },
  caller: Caller | undefined,
): Promise<Sender | undefined> {
  if (!caller) return undefined;
  const find = (idIn: (profile: Profile) => string | undefined): Sender | undefined => {
    for (const profile of parts.everyProfile()) {
      const session = profile.registry.session(idIn(profile) ?? '');
      const elsewhere = profile.registry === parts.registry ? undefined : profile;
      if (session) return { session, isAgent: isAgentSession(profile, session), elsewhere };
    }
    return undefined;
  };
  let sender = find(() => caller.sessionId);
  if (!sender) {
    const ancestors = new Set<number | undefined>(await lineage(caller.pid));
    sender = find(({ lifecycle }) => lifecycle.monitors().find(({ pid }) => ancestors.has(pid))?.sessionId);
  }
  return caller.isAgent ? { ...sender, isAgent: true } : sender;
}

/** An agent is known by its ancestry too, whichever session it claims to be in. */
export async function isFromAgent(
  parts: Parts & { everyProfile(): Profile[] },
  caller: Caller | undefined,
): Promise<boolean> {
  const senders = await Promise.all(
    [caller, caller && { pid: caller.pid }].map((who) => callerOf(parts, who)),
  );
  return senders.some((sender) => sender?.isAgent);
}

/** For what only the user may do. */
export async function refuseAgent(
  parts: Parts & { everyProfile(): Profile[] },
  caller: Caller | undefined,
  action: string,
): Promise<void> {
  if (await isFromAgent(parts, caller))
    throw new MusterError('NOT_ALLOWED', `An agent cannot ${action}. Ask the user to.`);
}

/** The sender's session, if it is of this profile. Only then can it be a parent or a peer. */
export function localSession(sender: Sender | undefined): SessionRecord | undefined {
  return sender?.elsewhere ? undefined : sender?.session;
}
