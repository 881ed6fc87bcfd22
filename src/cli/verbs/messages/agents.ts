import { projectOf } from '../../../shared/group.ts';
import { namePeers, peerState } from '../../../shared/peers.ts';
import { sessionJson } from '../../output/session-json.ts';
import { plain } from '../../output/text.ts';
import { verb } from '../../verb.ts';

export const agents = verb({
  name: 'agents',
  summary: 'List the agents that you can ask',
  details:
    'Inside a session these are the agents of its project, which is its top-level group. Each name is one that "muster ask" takes.',
  flags: { all: { help: 'include the other projects' } },
  quiet: 'their ids',
  examples: ['muster agents', 'muster agents --all --json'],
  async run({ all }, { call }) {
    const rows = namePeers(await call('peer.list', { all }), all);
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
            plain(`${name} (${role}, ${peer.tool}, ${peerState(peer)}) id=${peer.id}`),
          )
          .join('\n') || 'There are no agents. Start one with "muster launch".',
      quiet: rows.map(({ peer }) => peer.id).join('\n'),
    };
  },
});
