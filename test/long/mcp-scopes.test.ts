import { test } from 'vitest';
import { callsOnlyWhileAttached } from '../mcp-servers/real-agent.ts';
import { AGENTS } from '../rig/agents/index.ts';

/* oxlint-disable vitest/expect-expect -- the shared check holds the assertions */

test.each(
  AGENTS.flatMap((agent) => (['session', 'global'] as const).map((scope) => [agent, scope] as const)),
)(
  '%s calls every kind of server in the %s scope, and only while it is attached',
  (agent, scope) => callsOnlyWhileAttached(agent, { own: scope, pooled: scope, keyed: scope, open: scope }),
  180_000,
);
