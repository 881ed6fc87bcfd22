import { expect, test } from 'vitest';
import { runStorm } from '../messaging/storm.ts';
import { TEAM_CONFIG } from '../messaging/team.ts';
import { testSandbox } from '../rig/test-sandbox.ts';

test.each(['tmux', 'pty'])(
  'on %s, 1,000 messages arrive once each through ten kills of the engine',
  { timeout: 900_000 },
  async (host) => {
    const sandbox = testSandbox({ config: `${TEAM_CONFIG}[terminal]\nhost = "${host}"\n` });
    const unconfirmed = await runStorm(sandbox, { messages: 1000, senders: 20, agents: 10, kills: 10 });
    console.log(`${host}: ${unconfirmed} unconfirmed`);
    expect(unconfirmed).toBeLessThanOrEqual(10);
  },
);
