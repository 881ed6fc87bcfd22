import { setTimeout as delay } from 'node:timers/promises';
import type { ParsedInput } from '../../shared/contract.ts';
import { MusterError } from '../../shared/errors.ts';
import type { WatchBatch, WatchPosition } from '../../shared/live-agent.ts';
import type { Entry } from '../../shared/transcript.ts';
import { describeToolCall } from '../agents/tool-summary.ts';
import { AGENTS } from '../agents/tools.ts';
import type { Transcript } from '../agents/transcript/transcript.ts';
import { chooseConversation, transcriptOf } from './choose-agent.ts';
import { discoverAgents, type Workshop } from './discover.ts';

/** How many entries of the past a watcher gets first. */
const BACKLOG = 20;
/** A request waits this long for news. The next one looks again at whether the agent runs, and in what conversation. */
const WAIT = { tries: 10, everyMs: 100 };

function batch(entries: Entry[], position: WatchPosition | undefined, hasEnded = false): WatchBatch {
  const summarised = entries.map((entry) =>
    entry.kind === 'tool-call' ? { ...entry, summary: describeToolCall(entry.tool, entry.input) } : entry,
  );
  return { entries: summarised, position, hasEnded };
}

/** The last entries, and the cursor that follows them. */
async function tail(transcript: Transcript): Promise<{ entries: Entry[]; cursor: number }> {
  const cursor = await transcript.end();
  const entries: Entry[] = [];
  for await (const entry of transcript.newestFirst()) if (entries.unshift(entry) >= BACKLOG) break;
  return cursor === (await transcript.end()) ? { entries, cursor } : tail(transcript);
}

/** Undefined if nothing was written after the position. */
async function readOn(position: WatchPosition, tries: number): Promise<WatchBatch | undefined> {
  const transcript = await AGENTS.find(({ name }) => name === position.tool)?.conversations?.open(position);
  for (let attempt = 0; attempt < tries; attempt++) {
    if (attempt > 0) await delay(WAIT.everyMs);
    const next = await transcript?.read(position.cursor);
    if (next && next.cursor !== position.cursor)
      return batch(next.entries, { ...position, cursor: next.cursor });
  }
  return undefined;
}

export async function nextEntries(
  workshop: Workshop,
  { id, conversationId, position }: ParsedInput<'agent.watch'>,
): Promise<WatchBatch> {
  const agent = (await discoverAgents(workshop)).find((candidate) => candidate.id === id);
  if (agent && !agent.adapter.conversations) {
    throw new MusterError(
      'INVALID_OPERATION',
      `${agent.adapter.label} keeps no transcript. See its terminal with "muster session output ${id} --pane".`,
    );
  }
  // Once it is followed, a conversation is left only for one that is certainly the agent's.
  const current = agent && (position ? agent.conversation.id : chooseConversation(agent, conversationId));
  const staysPut = position && agent && (current ?? position.id) === position.id;
  const more = position && (await readOn(position, staysPut ? WAIT.tries : 1));
  if (more) return more;
  if (!agent || staysPut)
    return { ...batch([], position, !agent), isInDoubt: !!agent && !current && !conversationId };

  const transcript = await transcriptOf(agent, current);
  if (!transcript || !current || !agent.folder) {
    await delay(WAIT.tries * WAIT.everyMs);
    return batch([], position);
  }
  const { entries, cursor } = await tail(transcript);
  return batch(entries, { tool: agent.adapter.name, folder: agent.folder, id: current, cursor });
}
