import type { TextOnly } from '../adapter.ts';
import { withAdditions } from './launch.ts';

const AGENT = 'muster-text-only';

/** An agent's rules come after the user's, and the last rule that matches holds. */
export const textOnly: TextOnly = {
  launch: ({ env }) => ({
    args: [`--agent=${AGENT}`],
    env: {
      OPENCODE_CONFIG_CONTENT: withAdditions(env, [
        [['agent', AGENT], { mode: 'primary', permission: { '*': 'deny' } }],
      ]),
    },
  }),
};
