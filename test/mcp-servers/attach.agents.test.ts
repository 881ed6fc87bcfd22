import { test } from 'vitest';
import { SUITE_AGENTS } from '../rig/agents/index.ts';
import { callsOnlyWhileAttached } from './real-agent.ts';

/* oxlint-disable vitest/expect-expect -- the shared check holds the assertions */

test.each(SUITE_AGENTS)(
  '%s calls a stdio and an HTTP server after attach, and cannot after detach',
  (agent) => callsOnlyWhileAttached(agent, { own: 'local', keyed: 'local' }),
);
