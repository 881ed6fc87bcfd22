import type { Call } from '../../../shared/contract.ts';
import { durationMs } from '../../../shared/duration.ts';
import type { LiveAgent } from '../../../shared/live-agent.ts';
import { folderRef } from '../../inputs.ts';
import type { Flags, FlagValues } from '../../verb.ts';

export const agentArgument = {
  help: 'an id from "agent find" or 3 characters of one, or a session\'s title',
};

export const compactFlag = { compact: { short: 'c', help: 'print one short line for each' } } satisfies Flags;

export const conversationFlag = {
  conversation: { value: 'id', help: 'which conversation it is in, where several are possible' },
} satisfies Flags;

export const filterFlags = {
  runtime: { value: 'name', help: 'only agents of this kind, such as claude or codex' },
  since: { value: 'time', help: 'only agents that were active within this time, such as 30m, 1h or 2d' },
  path: { value: 'folder', help: 'only agents that work in this folder or below it' },
  outside: { help: 'only agents that run in no session' },
} satisfies Flags;

export async function listAgents(
  call: Call,
  { runtime, since, path, outside }: FlagValues<typeof filterFlags>,
): Promise<LiveAgent[]> {
  const earliest = since === undefined ? 0 : Date.now() - durationMs('--since', since, { mayBeZero: true });
  const agents = await call('agent.list', { tool: runtime, path: folderRef(path), outside });
  return agents.filter(({ lastActiveAt }) => lastActiveAt >= earliest);
}
