import { setTimeout as sleep } from 'node:timers/promises';
import { connect, launcherOf, stdioServer } from '../../test/mcp-servers/demo.ts';
import { processesMentioning } from '../../test/rig/processes.ts';
import type { Subjects } from '../rig/bench.ts';
import { median, repeat, type Row } from '../rig/report.ts';
import { memoryMb } from '../rig/usage.ts';

const SESSIONS = 20;

/** A small server on the official SDK, for twenty sessions. The floor is the same without the pool. */
export async function mcpPool({ muster }: Subjects): Promise<Row[]> {
  const { sandbox } = muster;
  muster.configure(
    `${stdioServer('own')}${stdioServer('shared')}[mcp_pool]\nenabled = true\npool_mcps = ["shared"]\n`,
  );
  await sandbox.call('session.add', { title: 'host', command: 'claude' });

  async function measure(name: string) {
    const launcher = await launcherOf(sandbox, 'host', name);
    const starts: number[] = [];
    const sessions = await repeat(SESSIONS, async (index) => {
      const start = performance.now();
      const session = await connect(sandbox, launcher, `session-${index}`);
      await session.call('ping');
      starts.push(performance.now() - start);
      return session;
    });
    await sleep(2000);
    // Servers, bridges, the pool and its reaper.
    const pids = (pattern: RegExp): number[] =>
      processesMentioning('=').flatMap(({ pid, text }) =>
        text.includes(sandbox.root) && pattern.test(text) ? pid : [],
      );
    const memory = memoryMb(pids(/ONLY_IN=|DEMO_TOKEN=|\.cjs host |read _/));
    const each = memoryMb(pids(/ONLY_IN=/)) / SESSIONS;
    const calls = await repeat(500, async () => {
      const start = performance.now();
      await sessions[0]!.call('echo', 'x');
      return performance.now() - start;
    });
    await Promise.all(sessions.map(({ client }) => client.close()));
    return { memory, each, start: median(starts), call: median(calls) };
  }

  const [own, shared] = [await measure('own'), await measure('shared')];
  return [
    {
      name: `Pooled MCP server, ${SESSIONS} sessions`,
      unit: 'MB',
      figure: shared.memory,
      floor: own.memory,
      target: { times: 0.2 },
    },
    {
      name: 'Pooled MCP server, one more session',
      unit: 'MB',
      figure: shared.each,
      floor: own.each,
      target: { times: 0.05 },
    },
    {
      name: 'Pooled MCP server, to the first answer',
      unit: 'ms',
      figure: shared.start,
      floor: own.start,
      target: { times: 1 },
    },
    {
      name: 'Pooled MCP server, a call',
      unit: 'ms',
      figure: shared.call,
      floor: own.call,
      target: { times: 3 },
    },
  ];
}
