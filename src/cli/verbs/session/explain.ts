import { statusLine } from '../../../shared/session.ts';
import { ownSessionArgument, ownSessionRef } from '../../inputs.ts';
import { sessionJson } from '../../output/session-json.ts';
import { stateCell } from '../../output/session-text.ts';
import { table } from '../../output/table.ts';
import { verb } from '../../verb.ts';

const clock = (at: number): string =>
  `${new Date(at).toTimeString().slice(0, 8)}.${String(at % 1000).padStart(3, '0')}`;

export const explain = verb({
  name: 'explain',
  summary: "Show the signals behind a session's state",
  arguments: { session: ownSessionArgument },
  examples: ['muster session explain api'],
  async run(input, { call }) {
    const { session, decidedBy, steps } = await call('session.explain', {
      session: ownSessionRef(input.session),
    });
    const rows = steps.map(({ at, source, signal, state }) => [clock(at), source, signal, state]);
    return {
      json: () => ({
        ...sessionJson(session),
        decided_by: decidedBy,
        signals: steps.map((step) => ({ ...step, at: new Date(step.at).toISOString() })),
      }),
      text: () =>
        [
          table([[stateCell(session), session.title, statusLine(session) ?? '']], { shrinkable: [2] }),
          decidedBy,
          ...(rows.length > 0
            ? ['', table(rows, { header: ['TIME', 'SOURCE', 'SIGNAL', 'LED TO'], shrinkable: [2] })]
            : []),
        ].join('\n'),
    };
  },
});
