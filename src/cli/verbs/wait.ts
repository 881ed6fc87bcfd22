import { describePending, waitForSessions } from '../../client/wait-for-sessions.ts';
import { GOALS } from '../../shared/waiting.ts';
import { durationMs } from '../../shared/duration.ts';
import { oneOf } from '../choice.ts';
import { sessionArgument, sessionRef } from '../inputs.ts';
import { sessionJson } from '../output/session-json.ts';
import { outcomeTable } from '../output/session-text.ts';
import { verb } from '../verb.ts';
import { progressFlag } from './messages/message-input.ts';

export const wait = verb({
  name: 'wait',
  summary: 'Wait until sessions are done, need input or are idle',
  details:
    'A session is idle at its prompt with no message left to answer; waiting when it is idle or asks something; done when its last turn ended with the DONE line. The exit code is 1 for a DONE with status=fail, and when a session fails, stops or is removed first.',
  arguments: { session: { ...sessionArgument, variadic: true } },
  flags: {
    until: { value: 'goal', choices: GOALS, help: 'done, waiting (the default) or idle' },
    any: { help: 'return when the first of them gets there' },
    timeout: {
      short: 't',
      value: 'time',
      help: 'give up after this long, such as 30s or 1h; by default never',
    },
    ...progressFlag,
  },
  quiet: 'the ids of those that got there',
  examples: ['muster wait api tests --until done --timeout 1h', 'muster wait api tests --any -q'],
  async run({ session, until: given = 'waiting', any, timeout, progress, quiet }, { call, tell }) {
    const until = oneOf('--until', given, GOALS);
    const reached = await waitForSessions(call, {
      sessions: session.map(sessionRef),
      until,
      any,
      timeoutMs: timeout === undefined ? undefined : durationMs('--timeout', timeout),
      onProgress(pending, waitedMs) {
        if (progress !== false && !quiet)
          tell(`After ${Math.round(waitedMs / 1000)} s, ${describePending(pending)}.`);
      },
    });
    const failed = until === 'done' && reached.some(({ completion }) => completion?.status === 'fail');
    return {
      json: () => ({ success: !failed, until, sessions: reached.map(sessionJson) }),
      text: () => outcomeTable(reached),
      quiet: reached.map(({ id }) => id).join('\n'),
      failed,
    };
  },
});
