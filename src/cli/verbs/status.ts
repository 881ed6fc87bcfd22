import { sessionJson, statusCounts } from '../output/session-json.ts';
import { activityTable, countsLine } from '../output/session-text.ts';
import { verb } from '../verb.ts';

export const status = verb({
  name: 'status',
  summary: 'Count the sessions that are waiting, running and idle',
  flags: { verbose: { short: 'v', help: 'also show what each session asks, does or last said' } },
  quiet: 'the number that are waiting',
  examples: ['muster status -v', 'muster status -q'],
  async run({ verbose }, { call }) {
    const sessions = await call('session.list', {});
    const counts = statusCounts(sessions);
    return {
      json: () => ({ ...counts, sessions: verbose && sessions.map(sessionJson) }),
      text: () =>
        (verbose && sessions.length > 0 ? `${activityTable(sessions)}\n\n` : '') + countsLine(sessions),
      quiet: String(counts.waiting),
    };
  },
});
