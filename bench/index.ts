// Usage: npm run bench -- [WORKLOAD...] [tmux|pty] [large]
import { loadavg } from 'node:os';
import { createBench, type Host, type Workload } from './rig/bench.ts';
import { formatRows, type Row } from './rig/report.ts';
import { cli, messaging } from './workloads/commands.ts';
import { fleet } from './workloads/fleet.ts';
import { flood } from './workloads/flood.ts';
import { hiddenFlood } from './workloads/hidden-flood.ts';
import { idle } from './workloads/idle.ts';
import { inbox } from './workloads/inbox.ts';
import { launch } from './workloads/launch.ts';
import { operations } from './workloads/operations.ts';
import { overview } from './workloads/overview.ts';
import { mcpPool } from './workloads/mcp-pool.ts';
import { remote } from './workloads/remote.ts';
import { diff, radar } from './workloads/review.ts';
import { search } from './workloads/search.ts';
import { manyIdle, state } from './workloads/state.ts';
import { switching } from './workloads/switch.ts';
import { windowLists } from './workloads/window.ts';
import { usageReport } from './workloads/usage-report.ts';
import { webhook } from './workloads/webhook.ts';
import { worktree } from './workloads/worktree.ts';

const WORKLOADS: Record<string, Workload> = {
  launch,
  idle,
  flood,
  fleet,
  'hidden-flood': hiddenFlood,
  switch: switching,
  state,
  'many-idle': manyIdle,
  overview,
  usage: usageReport,
  worktree,
  messaging,
  cli,
  operations,
  webhook,
  diff,
  radar,
  search,
  window: windowLists,
  'mcp-pool': mcpPool,
  inbox,
  remote,
};
const HOSTS: Host[] = ['tmux', 'pty'];
/** The workloads that `large` can run at ten times their size. */
const SCALABLE = ['many-idle', 'cli', 'operations', 'search', 'window'];
/** The host plays little part in these, so they run on the pty host only when it is named. */
const HOST_NEUTRAL = ['operations', 'search'];

const words = process.argv.slice(2);
const isLarge = words.includes('large');
const offered = isLarge ? SCALABLE : Object.keys(WORKLOADS);
const known = [...offered, ...HOSTS, 'large'];
const unknown = words.find((word) => !known.includes(word));
if (unknown || process.platform !== 'linux') {
  console.error(
    unknown ? `There is no "${unknown}". Choose from: ${known.join(', ')}.` : 'The benchmark needs Linux.',
  );
  process.exit(2);
}

function chosen<Name extends string>(names: Name[], byDefault = names): Name[] {
  const named = names.filter((name) => words.includes(name));
  return named.length > 0 ? named : byDefault;
}

const bench = await createBench(isLarge ? 10 : 1);
const rows: (Row & { host: Host })[] = [];
try {
  for (const name of chosen(offered)) {
    for (const host of chosen(HOSTS, isLarge || HOST_NEUTRAL.includes(name) ? ['tmux'] : HOSTS)) {
      console.error(`${name} on ${host}, at a load of ${loadavg()[0]!.toFixed(1)}`);
      for (const row of await bench.run(WORKLOADS[name]!, host)) rows.push({ ...row, host });
    }
  }
} finally {
  await bench.stop();
  console.log(formatRows(rows));
}
