import { realpath } from 'node:fs/promises';
import { setTimeout as delay } from 'node:timers/promises';
import type { Adapter } from '../agents/adapter.ts';
import type { Outcome } from '../agents/signals.ts';
import { squash } from '../agents/text.ts';
import { lastOutcome, lastPrompt } from '../agents/transcript/last-turn.ts';
import type { Launch } from '../registry/records.ts';
import { isInLineMode } from '../system/line-mode.ts';
import type { TerminalHost } from '../terminals/terminal-host.ts';
import { noteConversation } from './conversation.ts';
import type { Services } from './services.ts';

/** A transcript can trail the end of its turn. */
const TRANSCRIPT_LAG = { tries: 10, everyMs: 80 };

interface Subject {
  sessionId: string;
  launch: Launch;
  adapter: Adapter;
  host: TerminalHost;
  pid: number | undefined;
}

/** Without hooks nothing names a new conversation. It is then the one, of no other session, that got this prompt. */
async function followPrompt(
  { registry }: Services,
  subject: Subject,
  prompt: string,
  since: number,
): Promise<void> {
  const { conversations } = subject.adapter;
  const { folder } = subject.launch;
  const session = registry.session(subject.sessionId);
  if (!conversations || !folder || !session || !prompt) return;
  const cwd = subject.launch.guest?.cwd ?? (await realpath(session.path).catch(() => session.path));
  const taken = new Set(registry.data.sessions.map((other) => other !== session && other.conversation?.id));
  const matches = [];
  for (const { id, cwd: itsCwd } of await conversations.list(folder, since)) {
    const transcript =
      [cwd, session.path].includes(itsCwd) && !taken.has(id) && (await conversations.open({ id, folder }));
    if (transcript && squash((await lastPrompt(transcript)) ?? '') === squash(prompt)) matches.push(id);
  }
  if (matches.length === 1 && matches[0])
    noteConversation(registry, session.id, { kind: 'conversation', id: matches[0] });
}

/** An agent that was started by hand has no hooks, but its own files may name its conversation. */
async function followGuest({ registry }: Services, { sessionId, launch, adapter }: Subject): Promise<void> {
  const { guest, folder } = launch;
  const id = guest && folder && (await adapter.conversations?.ofProcess?.({ ...guest, argv: [], folder }));
  if (id) noteConversation(registry, sessionId, { kind: 'conversation', id });
}

/** Finds how a turn ended when no signal said so: in the transcript or, for a tool without one, in its terminal. */
export async function lookUpOutcome(
  services: Services,
  subject: Subject,
  { typed, textBefore, waits }: { typed: string; textBefore: string | undefined; waits: boolean },
): Promise<Outcome | undefined> {
  const { sessionId, launch, adapter, host } = subject;
  if (adapter.replyInText) {
    const whole = await host.text(launch.terminalId, { colors: false });
    const isNew = textBefore !== undefined && whole.startsWith(textBefore);
    const text = adapter.replyInText(isNew ? whole.slice(textBefore.length) : whole, typed, isNew);
    if (text !== '') return text === undefined ? undefined : { kind: 'reply', text };
    // A tool that draws its own input line may show it again at once, and answer later. One that reads lines cannot.
    return (await isInLineMode(subject.pid)) ? { kind: 'reply', text, isSurelyEmpty: true } : undefined;
  }

  const { settledAt = 0, hasHooks } = services.statuses.get(sessionId) ?? {};
  const read = async (): Promise<Outcome | undefined> => {
    const conversation = services.registry.session(sessionId)?.conversation;
    const transcript = conversation && (await adapter.conversations?.open(conversation));
    return transcript && lastOutcome(transcript, settledAt);
  };
  for (let attempt = 0; attempt < (waits ? TRANSCRIPT_LAG.tries : 1); attempt++) {
    if (attempt > 0) await delay(TRANSCRIPT_LAG.everyMs);
    await followGuest(services, subject);
    let outcome = await read();
    if (!outcome && !hasHooks) {
      await followPrompt(
        services,
        subject,
        typed || services.messages.text(services.messages.openFor(sessionId)[0]?.id ?? ''),
        settledAt,
      );
      outcome = await read();
    }
    if (outcome) return outcome;
  }
  return waits ? adapter.readScreen?.(await host.screen(launch.terminalId))?.outcome : undefined;
}
