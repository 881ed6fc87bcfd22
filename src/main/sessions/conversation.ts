import type { Signal } from '../agents/signals.ts';
import type { Registry } from '../registry/registry.ts';

/** Keeps a session's record in step with the conversation that its agent is in. */
export function noteConversation(registry: Registry, sessionId: string, signal: Signal): void {
  const session = registry.session(sessionId);
  const folder = session?.launch?.folder;
  if (!session || !folder) return;
  const { conversation } = session;

  if (
    signal.kind === 'conversation' &&
    signal.id !== conversation?.id &&
    (signal.id === undefined || /^\w[\w-]*$/.test(signal.id))
  ) {
    // After /clear, a restart must not bring the parent's history back.
    const forkedFrom =
      conversation && session.forkedFrom ? { sessionId: session.forkedFrom.sessionId } : session.forkedFrom;
    registry.noteSession(sessionId, {
      conversation: signal.id === undefined ? undefined : { id: signal.id, folder, hasHistory: false },
      forkedFrom,
    });
  }
  // A prompt that is withdrawn at once may never reach the transcript; a reply always does.
  if (
    signal.kind === 'ended' &&
    signal.outcome?.kind === 'reply' &&
    conversation &&
    !conversation.hasHistory
  ) {
    registry.noteSession(sessionId, { conversation: { ...conversation, hasHistory: true } });
  }
}
