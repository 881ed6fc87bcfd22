import type { PastConversation } from '../../shared/history.ts';
import { isLive, type SessionRecord } from '../registry/records.ts';
import { runningTool } from '../sessions/guest.ts';
import type { Services } from '../sessions/services.ts';

export interface Owner<Profile> {
  profile: Profile;
  session: SessionRecord;
}

/** Finds the session that holds a conversation: a live one before others, and else one of the earliest profile. */
export function ownerFinder<Profile extends Services>(
  profiles: Profile[],
): (conversation: PastConversation) => Owner<Profile> | undefined {
  const all = profiles.flatMap((profile) =>
    profile.registry.data.sessions.map((session) => ({ profile, session })),
  );
  const byId = Map.groupBy(all, ({ session }) => session.conversation?.id);
  return ({ id, tool }) => {
    const owners = byId.get(id)?.filter(({ session }) => runningTool(session) === tool);
    return owners?.find(({ session }) => isLive(session)) ?? owners?.[0];
  };
}
