import { sessionJson } from '../output/session-json.ts';
import { sessionTable } from '../output/session-text.ts';
import { verb } from '../verb.ts';

export const list = verb({
  name: 'list',
  aliases: ['ls'],
  summary: 'List the sessions',
  flags: { all: { short: 'a', help: 'include archived sessions' } },
  quiet: 'their ids',
  examples: ['muster list', `muster list --json | jq -r '.[] | select(.status == "waiting") | .title'`],
  async run({ all }, { call }) {
    const sessions = await call('session.list', { archived: all });
    return {
      json: () => sessions.map(sessionJson),
      text: () => (sessions.length > 0 ? sessionTable(sessions) : 'No sessions. Add one with "muster add".'),
      quiet: sessions.map(({ id }) => id).join('\n'),
    };
  },
});
