import { describeContext } from '../../../shared/usage.ts';
import { ownSessionArgument, ownSessionRef } from '../../inputs.ts';
import { verb } from '../../verb.ts';

export const context = verb({
  name: 'context',
  summary: "Show how full a session's context is",
  arguments: { session: ownSessionArgument },
  quiet: 'the number of tokens',
  examples: ['muster session context api'],
  async run({ session }, { call }) {
    const fill = await call('usage.context', { session: ownSessionRef(session) });
    return {
      json: () => ({
        success: true,
        tokens: fill?.tokens ?? null,
        size: fill?.size ?? null,
        cost_usd: fill?.cost ?? null,
      }),
      text: () => (fill ? describeContext(fill) : 'Its agent has reported no context yet.'),
      quiet: String(fill?.tokens ?? ''),
    };
  },
});
