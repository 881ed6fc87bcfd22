import { createHash } from 'node:crypto';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import type { Adapter } from '../agents/adapter.ts';
import { SPOOL_VARIABLE, TERMINAL_VARIABLE } from '../agents/hook-script.ts';
import type { SessionRecord } from '../registry/records.ts';
import type { Lifecycle } from '../sessions/lifecycle.ts';
import type { Monitor } from '../sessions/monitor.ts';
import type { Services } from '../sessions/services.ts';
import type { Environment } from '../system/environment.ts';
import type { ProcessInfo } from '../system/process-info.ts';
import { processes, withAncestors, withDescendants } from '../system/processes.ts';
import {
  agentOf,
  askMembers,
  groupAgents,
  type Member,
  surroundingsOf,
  withCommandLines,
} from './agent-processes.ts';
import { type Claimant, type Match, matchConversations } from './match-conversations.ts';
import { isManagedAgent, pidsOf, unknownPids } from './known-processes.ts';

const ID_LENGTH = 8;

export interface Workshop extends Services {
  lifecycle: Lifecycle;
}

export interface FoundAgent extends Claimant {
  id: string;
  adapter: Adapter;
  pid: number;
  /** Its data folder. A custom tool has none. */
  folder?: string;
  conversation: Match;
  /** Where its conversation is not certain: when one that may be its own was last written. */
  writtenAt?: number;
  session?: SessionRecord;
  /** Absent where Muster started it. */
  byHand?: { members: Member[]; env: Environment };
}

/** The id names the start time too, so it never comes to mean a later process with the same pid. */
function idOf({ pid, startedAt }: ProcessInfo): string {
  return createHash('sha256').update(`${pid} ${startedAt}`).digest('hex').slice(0, ID_LENGTH);
}

async function managedAgents({ registry }: Workshop, monitors: Monitor[]): Promise<FoundAgent[]> {
  const roots = new Map((await processes.list(pidsOf(monitors))).map((info) => [info.pid, info]));
  const found = [];
  for (const { sessionId, adapter, launch, pid = 0 } of monitors) {
    const session = registry.session(sessionId);
    const root = roots.get(pid);
    if (!session || !root) continue;
    found.push({
      id: sessionId.slice(0, ID_LENGTH),
      adapter,
      pid: root.pid,
      startedAt: root.startedAt,
      cwd: (await processes.folder(root.pid)) ?? session.path,
      folder: launch.folder,
      known: session.conversation?.id,
      conversation: { id: session.conversation?.id },
      session,
    });
  }
  return found;
}

/** Those with this user's HOME, other than those in the sessions of another Muster home or profile. */
async function handStartedAgents({ paths, registry }: Workshop, table: ProcessInfo[]): Promise<FoundAgent[]> {
  const homes = await processes.variable(
    table.map(({ pid }) => pid),
    'HOME',
  );
  const own = table.filter(({ pid }) => resolve(homes.get(pid) ?? '/') === resolve(homedir()));
  const found = [];
  for (const tree of groupAgents(await withCommandLines(own))) {
    const { adapter, root, members } = tree;
    // The engine itself runs an agent only to ask for its version.
    const surroundings = root.parentPid !== process.pid && (await surroundingsOf(tree));
    if (!surroundings) continue;
    const { env, cwd, folder } = surroundings;
    if (env[TERMINAL_VARIABLE] && env[SPOOL_VARIABLE] !== paths.spool) continue;
    const ask = (member: Member): Promise<string | undefined> | undefined =>
      adapter.conversations?.ofProcess?.({ ...member, folder }).catch(() => undefined);
    const session = registry.data.sessions.find(({ launch }) => launch?.guest?.pid === root.pid);
    found.push({
      id: idOf(root),
      adapter,
      pid: root.pid,
      startedAt: root.startedAt,
      cwd,
      folder,
      known: (await askMembers(members, (one) => ask({ ...one, argv: [] }))) ?? session?.conversation?.id,
      opened: await askMembers(members, ask),
      conversation: {},
      session,
      byHand: { members, env },
    });
  }
  return found;
}

/** Settles the conversations of agents that share a tool and a data folder. */
async function settleConversations({ registry }: Services, peers: FoundAgent[]): Promise<void> {
  const unsure = peers.filter(({ known, byHand }) => byHand && !known);
  const { adapter, folder = '' } = unsure[0] ?? {};
  const since = Math.min(...unsure.map(({ startedAt }) => startedAt));
  const written = (await adapter?.conversations?.list(folder, since)) ?? [];
  const ofSessions = new Set(registry.data.sessions.flatMap(({ conversation }) => conversation?.id ?? []));
  const matches = matchConversations(peers, written, ofSessions);
  for (const [index, agent] of peers.entries()) {
    if (agent.byHand) agent.conversation = matches[index] ?? {};
    const possible = written.filter(({ id }) => agent.conversation.possible?.includes(id));
    agent.writtenAt = Math.max(0, ...possible.map(({ updatedAt }) => updatedAt));
  }
}

/** The processes that look like an agent and are no session's own program, with those above them. */
async function suspects(monitors: Monitor[]): Promise<ProcessInfo[]> {
  const lines = await processes.commandLines(await unknownPids(monitors));
  return withAncestors([...lines].flatMap(([pid, argv]) => (agentOf(argv) ? pid : [])));
}

/** Every running agent, oldest first, or with `outside` those that no session holds. Nothing runs between two calls. */
export async function discoverAgents(workshop: Workshop, { outside = false } = {}): Promise<FoundAgent[]> {
  const table = await suspects(workshop.lifecycle.monitors());
  const monitors = workshop.lifecycle.monitors().filter(isManagedAgent);
  const inside = withDescendants(table, pidsOf(monitors));
  // An agent may have opened the app, and still is not the owner of the app's sessions.
  const others = table.filter(({ pid }) => !inside.has(pid) && pid !== process.pid);
  const byHand = await handStartedAgents(workshop, others);
  // A session's agent may hold a conversation that would else be taken for another's.
  const needed = outside
    ? monitors.filter((one) => byHand.some(({ adapter }) => adapter === one.adapter))
    : monitors;
  const agents = [...(await managedAgents(workshop, needed)), ...byHand];
  for (const peers of Map.groupBy(agents, ({ adapter, folder }) => `${adapter.name} ${folder}`).values()) {
    await settleConversations(workshop, peers);
  }
  return agents.filter(({ session }) => !(outside && session)).sort((a, b) => a.startedAt - b.startedAt);
}
