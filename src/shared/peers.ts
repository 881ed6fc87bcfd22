import type { Result } from './contract.ts';
import { projectOf } from './group.ts';
import type { Session, SessionState } from './session.ts';

/** To another agent it makes no difference whether the user has looked at the last reply. */
export function peerState({ state, hasStarted }: Session): SessionState {
  return state === 'finished' ? 'idle' : state === 'idle' && !hasStarted ? 'stopped' : state;
}

/** Gives each peer the name by which the caller can ask it. */
export function namePeers(
  { selfId, project, peers }: Result<'peer.list'>,
  all: boolean | undefined,
): { peer: Session; role: 'self' | 'peer'; name: string }[] {
  return peers.map((peer) => {
    const isNear = project === undefined ? !all : projectOf(peer.group) === project;
    return {
      peer,
      role: peer.id === selfId ? 'self' : 'peer',
      name: isNear ? peer.title : `@${projectOf(peer.group)}/${peer.title}`,
    };
  });
}
