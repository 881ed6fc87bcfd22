// Usage: npm run bench -- [WORKLOAD...] [tmux|pty] [large]
// MUSTER_BENCH_ORCA and MUSTER_BENCH_CLIDECK name built copies of the peers, to measure them too.
import { loadavg } from 'node:os';
import { type BuiltPeer, findPeers } from './peers/index.ts';
import { createBench, type Host, type Measure, type Workload } from './rig/bench.ts';
import { formatRows, type PeerFigures, type Row } from './rig/report.ts';
import { cli, messaging } from './workloads/commands.ts';
import { fleet, measureFleet } from './workloads/fleet.ts';
import { flood, measureFlood } from './workloads/flood.ts';
import { hiddenFlood, measureHiddenFlood } from './workloads/hidden-flood.ts';
import { idle, measureIdle } from './workloads/idle.ts';
import { inbox } from './workloads/inbox.ts';
import { launch, measureLaunch } from './workloads/launch.ts';
import { operations } from './workloads/operations.ts';
import { overview } from './workloads/overview.ts';
import { mcpPool } from './workloads/mcp-pool.ts';
import { remote } from './workloads/remote.ts';
import { diff, measureDiff, radar } from './workloads/review.ts';
import { search } from './workloads/search.ts';
import { manyIdle, state } from './workloads/state.ts';
import { measureSwitch, switching } from './workloads/switch.ts';
import { windowLists } from './workloads/window.ts';
import { usageReport } from './workloads/usage-report.ts';
import { webhook } from './workloads/webhook.ts';
import { measureWorktree, worktree } from './workloads/worktree.ts';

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
const FOR_PEERS: Record<string, Measure> = {
  launch: measureLaunch,
  idle: measureIdle,
  flood: measureFlood,
  fleet: measureFleet,
  'hidden-flood': measureHiddenFlood,
  switch: measureSwitch,
  worktree: measureWorktree,
  diff: measureDiff,
};
const HOSTS: Host[] = ['tmux', 'pty'];
/** The workloads that `large` can run at ten times their size. */
const SCALABLE = ['many-idle', 'cli', 'operations', 'search', 'window'];
/** The host plays little part in these, so they run on the pty host only when it is named. */
const HOST_NEUTRAL = ['operations', 'search'];

function refuse(reason: string): never {
  console.error(reason);
  process.exit(2);
}

const words = process.argv.slice(2);
const isLarge = words.includes('large');
const offered = isLarge ? SCALABLE : Object.keys(WORKLOADS);
const known = [...offered, ...HOSTS, 'large'];
const unknown = words.find((word) => !known.includes(word));
if (unknown) refuse(`There is no "${unknown}". Choose from: ${known.join(', ')}.`);
if (process.platform !== 'linux') refuse('The benchmark needs Linux.');
const peers = await Promise.try(findPeers).catch((error: Error) => refuse(error.message));

function chosen<Name extends string>(names: Name[], byDefault = names): Name[] {
  const named = names.filter((name) => words.includes(name));
  return named.length > 0 ? named : byDefault;
}

function announce(workload: string, subject: string): void {
  console.error(`${workload} on ${subject}, at a load of ${loadavg()[0]!.toFixed(1)}`);
}

const bench = await createBench(isLarge ? 10 : 1);
const rows: (Row & { host: Host })[] = [];
const peerFigures: PeerFigures = {};
const failures: string[] = [];

/** A peer that fails keeps the figures that it gave, and the run goes on. */
async function measurePeer(workload: string, peer: BuiltPeer): Promise<void> {
  announce(workload, peer.name);
  try {
    for await (const { name, figure } of bench.runPeer(FOR_PEERS[workload]!, peer))
      (peerFigures[peer.name] ??= {})[name] = figure;
  } catch (error) {
    console.error(error);
    failures.push(`${peer.name} did not finish ${workload}: ${(error as Error).message.split('\n')[0]}`);
  }
}

try {
  for (const name of chosen(offered)) {
    for (const host of chosen(HOSTS, isLarge || HOST_NEUTRAL.includes(name) ? ['tmux'] : HOSTS)) {
      announce(name, host);
      for (const row of await bench.run(WORKLOADS[name]!, host)) rows.push({ ...row, host });
    }
    if (name in FOR_PEERS) for (const peer of peers) await measurePeer(name, peer);
  }
} finally {
  await bench.stop();
  console.log([formatRows(rows, peerFigures), ...failures].join('\n\n'));
}
