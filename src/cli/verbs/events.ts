import { count, wholeNumber } from '../../shared/numbers.ts';
import { type LoggedEvent, STATUS_OF_STATE } from '../../shared/session.ts';
import { warn } from '../output/print.ts';
import { timestamp } from '../output/session-json.ts';
import { plain } from '../output/text.ts';
import { NOTHING_MORE, verb } from '../verb.ts';

const PATIENCE_MS = 60_000;

function eventJson({
  sequence,
  at,
  sessionId,
  escalationId,
  title,
  kind,
  text,
  completion,
}: LoggedEvent): object {
  return {
    sequence,
    timestamp: timestamp(at),
    session_id: sessionId ?? null,
    kind,
    ...(kind === 'escalated'
      ? { escalation_id: escalationId, title }
      : { session_title: title, status: STATUS_OF_STATE[kind] }),
    text,
    done_status: completion?.status,
    done_summary: completion?.summary,
  };
}

function eventLine({ sequence, at, title, kind, text, completion }: LoggedEvent): string {
  const what = completion ? `done (${completion.status})` : kind;
  return plain(`${sequence}  ${timestamp(at)}  ${title}  ${what}${text && `: ${text}`}`);
}

export const events = verb({
  name: 'events',
  summary: 'Print when sessions finished, failed or asked something, and each escalation',
  details:
    'The latest 10,000 events are kept, each with a rising number. With --follow and --json it prints one object a line.',
  flags: {
    follow: { short: 'f', help: 'print new events as they happen, until it is ended' },
    after: { value: 'number', help: 'begin after this event; by default at the first, or now with --follow' },
  },
  examples: ['muster events', 'muster events --follow --after 0 --json'],
  streams: ({ follow }) => Boolean(follow),
  async run({ follow, after: given }, { call, emit }) {
    let after = wholeNumber('--after', given) ?? (follow ? undefined : 0);

    for (let patienceMs = 0; ; patienceMs = PATIENCE_MS) {
      const { events: found, latest } = await call('wait.events', { after, patienceMs });
      const missed = after && found[0] ? found[0].sequence - after - 1 : 0;
      if (missed > 0) warn(`Too old to be kept: ${count(missed, 'event')} after number ${after}.`);
      if (!follow)
        return {
          json: () => found.map(eventJson),
          text: () => found.map(eventLine).join('\n') || 'No events.',
        };
      for (const event of found) {
        if (!emit({ json: () => eventJson(event), text: () => eventLine(event) })) return NOTHING_MORE;
      }
      after = latest;
    }
  },
});
