import { projectOf } from '../../../shared/group.ts';
import type { Session } from '../../../shared/session.ts';
import { sessionJson } from '../../output/session-json.ts';
import { plain } from '../../output/text.ts';
import { verb } from '../../verb.ts';

/** To another agent it makes no difference whether the user has looked at the last reply. */
const wordFor = ({ state, hasStarted }: Session): string =>
  state === 'finished' ? 'idle' : state === 'idle' && !hasStarted ? 'stopped' : state;

export const agents = verb({
  name: 'agents',
  summary: 'List the agents that you can ask',
  details:
    'Inside a session these are the agents of its project, which is its top-level group. Each name is one that "muster ask" takes.',
  flags: { all: { help: 'include the other projects' } },
  quiet: 'their ids',
  examples: ['muster agents', 'muster agents --all --json'],
  async run({ all }, { call }) {
    const { selfId, project, peers } = await call('peer.list', { all });
    const rows = peers.map((peer) => {
      const isNear = project === undefined ? !all : projectOf(peer.group) === project;
      return {
        peer,
        role: peer.id === selfId ? 'self' : 'peer',
        name: isNear ? peer.title : `@${projectOf(peer.group)}/${peer.title}`,
      };
    });
    return {
      json: () =>
        rows.map(({ peer, role, name }) => ({
          ...sessionJson(peer),
          name,
          role,
          project: projectOf(peer.group),
        })),
      text: () =>
        rows
          .map(({ peer, role, name }) =>
            plain(`${name} (${role}, ${peer.tool}, ${wordFor(peer)}) id=${peer.id}`),
          )
          .join('\n') || 'There are no agents. Start one with "muster launch".',
      quiet: peers.map(({ id }) => id).join('\n'),
    };
  },
});
