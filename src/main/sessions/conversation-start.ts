import { AdvisedError, MusterError } from '../../shared/errors.ts';
import type { Adapter, ConversationStart } from '../agents/adapter.ts';
import type { Transcript } from '../agents/transcript/transcript.ts';
import type { SessionRecord } from '../registry/records.ts';
import type { Services } from './services.ts';

/** A changed setting can lead to another data folder, which lacks the conversation or has an older copy of it. */
async function refuseIfLeftBehind(
  { id: sessionId, title, conversation }: SessionRecord,
  { conversations }: Adapter,
  folder: string,
  copy: Transcript | undefined,
): Promise<void> {
  if (!conversations?.files || !conversation?.folder || conversation.folder === folder) return;
  const original = conversation.hasHistory && (await conversations.open(conversation));
  if (!original || (copy && (await copy.end()) >= (await original.end()))) return;
  throw new AdvisedError(
    'INVALID_OPERATION',
    `The conversation of "${title}" is in ${conversation.folder}, but its settings now lead to ${folder}.`,
    {
      command: `Choose where it goes on with "muster session switch-account ${sessionId} ACCOUNT".`,
      window: 'Choose where it goes on with "Switch account…".',
    },
  );
}

/** Resumes by id and only by id. A conversation that had history is never silently replaced by a blank one. */
export async function conversationStart(
  session: SessionRecord,
  adapter: Adapter,
  folder: string,
): Promise<ConversationStart> {
  const { conversation: own, forkedFrom } = session;
  const ownTranscript = own && (await adapter.conversations?.open({ id: own.id, folder }));
  await refuseIfLeftBehind(session, adapter, folder, ownTranscript);
  if (ownTranscript)
    return (await ownTranscript.isBlank?.())
      ? { kind: 'new' }
      : { kind: 'resume', id: own.id, transcriptPath: ownTranscript.path };
  const source = own?.hasHistory ? undefined : forkedFrom?.conversation;
  const transcript = source && (await adapter.conversations?.open({ id: source.id, folder }));
  if (source && transcript) return { kind: 'fork', id: source.id, transcriptPath: transcript.path };

  const missing = own?.hasHistory ? own : source;
  if (!missing) return { kind: 'new' };
  const moved = missing.folder && missing.folder !== folder ? ` It began in ${missing.folder}.` : '';
  throw new AdvisedError(
    'CONVERSATION_GONE',
    `The conversation of "${session.title}" (${missing.id}) is not in ${folder}, so it cannot be resumed.${moved}`,
    {
      command: `Put its transcript back, or begin a new one with "muster session start --fresh ${session.id}".`,
      window: 'Put its transcript back, or start the session to begin a new one.',
    },
  );
}

/** Two agents in one conversation would write into the same transcript, and each resume the other's turns. */
export async function refuseIfOpen(
  { registry, statuses, environment }: Services,
  session: SessionRecord,
  conversationId: string,
): Promise<void> {
  for (const { agentDeck } of registry.data.sessions) {
    if (agentDeck?.conversationId !== conversationId) continue;
    const { refuseIfLiveInDeck } = await import('../agent-deck/live.ts');
    await refuseIfLiveInDeck(session.title, agentDeck, await environment.get());
  }
  const twin = registry.data.sessions.find(
    ({ id, tool, conversation }) =>
      id !== session.id &&
      tool === session.tool &&
      conversation?.id === conversationId &&
      (statuses.get(id)?.phase ?? 'ended') !== 'ended',
  );
  if (!twin) return;
  throw new MusterError(
    'INVALID_OPERATION',
    `The conversation of "${session.title}" is open in "${twin.title}". Stop that session first, or fork it.`,
  );
}
