import type { Call } from '../../shared/contract.ts';
import { MusterError } from '../../shared/errors.ts';
import type { Session } from '../../shared/session.ts';
import { sessionJson, statusCounts } from '../output/session-json.ts';
import { activityTable, countsLine } from '../output/session-text.ts';
import { verb } from '../verb.ts';

async function statesOf(call: Call): Promise<Pick<Session, 'state'>[]> {
  try {
    return (await call('session.states', {})).map((state) => ({ state }));
  } catch (error) {
    // An app that was opened before an update.
    if (error instanceof MusterError && error.code === 'INVALID_INPUT') return call('session.list', {});
    throw error;
  }
}

export const status = verb({
  name: 'status',
  summary: 'Count the sessions that are waiting, running and idle',
  flags: { verbose: { short: 'v', help: 'also show what each session asks, does or last said' } },
  quiet: 'the number that are waiting',
  examples: ['muster status -v', 'muster status -q'],
  async run({ verbose }, { call }) {
    const listed = verbose ? await call('session.list', {}) : undefined;
    const sessions = listed ?? (await statesOf(call));
    const counts = statusCounts(sessions);
    return {
      json: () => ({ ...counts, sessions: listed?.map(sessionJson) }),
      text: () => (listed?.length ? `${activityTable(listed)}\n\n` : '') + countsLine(sessions),
      quiet: String(counts.waiting),
    };
  },
});
