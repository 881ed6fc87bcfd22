import { expect, test } from 'vitest';
import { sharedSubject } from '../agents/real-agent.ts';
import { codex } from '../conformance/profiles/codex.ts';
import { countsEachResponseOnce, RESETS_AT } from './real-usage.ts';

const agent = await sharedSubject(codex);

test('Codex’s tokens are counted once, and its context and rate limits are its own figures', async () => {
  agent.model.headers
    .set('x-codex-primary-used-percent', '42.5')
    .set('x-codex-primary-window-minutes', '300')
    .set('x-codex-primary-reset-at', `${RESETS_AT}`);
  await countsEachResponseOnce(agent, { hasCacheWrites: true, hasSubAgents: true, contextSize: 258_400 });
  expect((await agent.sandbox.json('usage')).rate_limits).toMatchObject([
    {
      agent: 'codex',
      window_minutes: 300,
      used_percent: 42.5,
      resets_at: new Date(RESETS_AT * 1000).toISOString(),
    },
  ]);
});
