import { existsSync } from 'node:fs';
import { type AccountLimits, type ContextFill, type LimitWindow, totalTokens } from '../../shared/usage.ts';
import type { Adapter } from '../agents/adapter.ts';
import type { Gauges } from '../agents/gauges.ts';
import { AGENTS } from '../agents/tools.ts';
import type { Transcript } from '../agents/transcript/transcript.ts';
import type { SessionRecord } from '../registry/records.ts';
import { gaugeFile } from '../sessions/gauge-file.ts';
import { runningTool } from '../sessions/guest.ts';
import type { Services } from '../sessions/services.ts';
import { parseJson, readTextFile } from '../system/files.ts';

/** Usage follows each response, so the last is close to the end. */
const LOOK_BACK_ENTRIES = 300;
/** Limits are looked for in the transcripts of this many sessions of an account, the most recently active. */
const SESSIONS_ASKED = 5;
const SAME_WINDOW_MS = 5 * 60_000;

const adapterOf = (session: SessionRecord): Adapter | undefined =>
  AGENTS.find(({ name }) => name === runningTool(session));

function reported(services: Services, session: SessionRecord): Gauges {
  const file = gaugeFile(services, session.id);
  // Most sessions have none, and a read that fails is slow.
  if (!existsSync(file)) return {};
  const gauges = adapterOf(session)?.readGauges?.(parseJson(readTextFile(file) ?? '')) ?? {};
  return gauges.conversationId === session.conversation?.id ? gauges : { limits: gauges.limits };
}

/** All that the last response read and wrote. After a summary the context is smaller by an unknown amount. */
async function lastContext(transcript: Transcript): Promise<number> {
  let seen = 0;
  for await (const entry of transcript.newestFirst()) {
    if (entry.kind === 'usage') return entry.isAside ? 0 : totalTokens(entry);
    if (++seen === LOOK_BACK_ENTRIES) break;
  }
  return 0;
}

/** The transcript is opened only for what the agent has not reported. */
async function gaugesOf(services: Services, session: SessionRecord): Promise<Gauges> {
  const told = reported(services, session);
  if (told.contextTokens !== undefined || !session.conversation) return told;
  const conversations = adapterOf(session)?.conversations;
  const transcript = await conversations?.open(session.conversation);
  if (!transcript) return told;
  const written = await conversations?.gaugesIn?.(transcript.path);
  return { ...told, ...written, contextTokens: written?.contextTokens ?? (await lastContext(transcript)) };
}

/**
 * The newest word on each window that has yet to reset. An idle session repeats what it last heard, so the time of a
 * report says nothing. But use only grows within a window, whose end the reports give to within moments.
 */
export function currentLimits(reports: LimitWindow[], now = Date.now()): LimitWindow[] {
  const byLength = Map.groupBy(
    reports.filter(({ resetsAt }) => resetsAt > now),
    ({ minutes }) => minutes,
  );
  return [...byLength]
    .sort(([a], [b]) => a - b)
    .flatMap(([, windows]) => {
      const end = Math.max(...windows.map(({ resetsAt }) => resetsAt));
      const latest = windows.filter(({ resetsAt }) => end - resetsAt < SAME_WINDOW_MS);
      return latest.sort((a, b) => b.usedPercent - a.usedPercent).slice(0, 1);
    });
}

export async function contextOf(services: Services, session: SessionRecord): Promise<ContextFill | null> {
  const { contextTokens: tokens, contextSize: size, cost, limits = [] } = await gaugesOf(services, session);
  return tokens ? { tokens, size, cost, limits: currentLimits(limits) } : null;
}

/** An account is an agent's data folder. */
export async function accountLimits(profiles: Services[]): Promise<AccountLimits[]> {
  const sessions = profiles
    .flatMap((services) =>
      services.registry.data.sessions.map((session) => ({
        services,
        session,
        at: services.statuses.get(session.id)?.since ?? 0,
      })),
    )
    .filter(({ session }) => session.conversation?.hasHistory || session.launch)
    .sort((a, b) => b.at - a.at);
  const accounts: AccountLimits[] = [];
  for (const { name: tool, label } of AGENTS) {
    const own = sessions.filter(({ session }) => runningTool(session) === tool);
    for (const [folder, members] of Map.groupBy(own, ({ session }) => session.conversation?.folder)) {
      const gauges = await Promise.all(
        members.map(({ services, session }, rank) =>
          rank < SESSIONS_ASKED
            ? gaugesOf(services, session).catch((): Gauges => ({}))
            : reported(services, session),
        ),
      );
      const windows = currentLimits(gauges.flatMap(({ limits = [] }) => limits));
      if (folder && windows.length > 0) accounts.push({ tool, label, folder, windows });
    }
  }
  return accounts;
}
