import type { Adapter } from '../agents/adapter.ts';
import { AGENTS } from '../agents/tools.ts';
import type { Environment } from '../system/environment.ts';
import type { ProcessInfo } from '../system/process-info.ts';
import { processes } from '../system/processes.ts';

export interface Member extends ProcessInfo {
  argv: string[];
}

/** The processes that make up one agent. */
export interface AgentTree {
  adapter: Adapter;
  root: Member;
  /** `root` and, where that is a launcher, the copies of the program that it runs in its own process group. */
  members: Member[];
}

export interface Surroundings {
  env: Environment;
  cwd: string;
  /** The agent's data folder. */
  folder: string;
}

export const agentOf = (argv: string[]): Adapter | undefined =>
  AGENTS.find((agent) => agent.isProcess?.(argv));

/** Groups processes into agents. One that another agent runs, such as a headless helper, is not counted. */
export function groupAgents(table: Member[]): AgentTree[] {
  const byPid = new Map(table.map((member) => [member.pid, member]));
  const found = new Map<number, AgentTree>();
  for (const root of table) {
    const adapter = agentOf(root.argv);
    if (adapter) found.set(root.pid, { adapter, root, members: [root] });
  }
  const outermostAbove = ({ parentPid }: Member): AgentTree | undefined => {
    const parent = byPid.get(parentPid);
    return parent && (outermostAbove(parent) ?? found.get(parent.pid));
  };
  const trees = [];
  for (const tree of found.values()) {
    const outer = outermostAbove(tree.root);
    if (!outer) trees.push(tree);
    else if (outer.adapter === tree.adapter && isLaunchedBy(outer, tree.root)) outer.members.push(tree.root);
  }
  return trees;
}

function isLaunchedBy({ root }: AgentTree, { parentPid, groupId }: Member): boolean {
  return parentPid === root.pid && groupId === root.groupId;
}

export async function withCommandLines(table: ProcessInfo[]): Promise<Member[]> {
  const lines = await processes.commandLines(table.map(({ pid }) => pid));
  return table.map((info) => ({ ...info, argv: lines.get(info.pid) ?? [] }));
}

/** Undefined once the agent has exited. */
export async function surroundingsOf({
  adapter,
  root,
  members,
}: AgentTree): Promise<Surroundings | undefined> {
  const env = await processes.environment(root.pid);
  // A child looks like a member until it has become its own program, and may be gone by now.
  const cwd = await askMembers([...members.slice(1), root], ({ pid }) => processes.folder(pid));
  const folder = cwd && adapter.conversations?.folder(env, { userArgs: root.argv.slice(1), cwd });
  return cwd && folder ? { env, cwd, folder } : undefined;
}

/** The first answer that one of an agent's processes gives. */
export async function askMembers<Answer>(
  members: Member[],
  ask: (member: Member) => Promise<Answer | undefined> | Answer | undefined,
): Promise<Answer | undefined> {
  for (const member of members) {
    const answer = await ask(member);
    if (answer !== undefined) return answer;
  }
  return undefined;
}
