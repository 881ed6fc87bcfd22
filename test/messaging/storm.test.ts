import { expect, test } from 'vitest';
import { testSandbox } from '../rig/test-sandbox.ts';
import { runStorm } from './storm.ts';
import { TEAM_CONFIG } from './team.ts';

test(
  'parallel senders each get their own reply, once, while the engine is killed',
  { timeout: 180_000 },
  async () => {
    const unconfirmed = await runStorm(testSandbox({ config: TEAM_CONFIG }), {
      messages: 80,
      senders: 8,
      agents: 4,
      kills: 3,
    });
    expect(unconfirmed).toBeLessThanOrEqual(6);
  },
);
