import { MusterError } from '../../shared/errors.ts';
import { messageIdFor } from '../messaging/message-store.ts';
import type { SessionRecord } from '../registry/records.ts';
import { adapterOf } from '../sessions/caller.ts';
import type { AutomationParts } from './automations.ts';

/** The session, if it is there and is an agent. Typed into a shell, words would run. */
export function agentSession(parts: AutomationParts, sessionId = ''): SessionRecord | undefined {
  const session = parts.registry.session(sessionId);
  return session && !session.archivedAt && adapterOf(parts, session)?.takesTask ? session : undefined;
}

/** Queues text for an agent, which is started if it has ended. It does so once for a `requestId`. */
export async function tellSession(
  parts: AutomationParts,
  sessionId: string | undefined,
  requestId: string,
  text: string,
): Promise<void> {
  const earlier = parts.messages.get(messageIdFor(requestId));
  if (earlier && earlier.state !== 'queued') return;
  // A start or a stop may be under way.
  if (sessionId && agentSession(parts, sessionId)) await parts.lifecycle.exclusively(sessionId, () => {});
  const session = agentSession(parts, sessionId);
  if (!session)
    throw new MusterError('DELIVERY_FAILED', 'Its session has been removed or archived, or is no agent.');
  const call = parts.callOnce(requestId);
  if (session.launch ?? session.queued) await call('message.send', { session: session.id, text });
  else await call('session.start', { session: session.id, task: text, assertDone: false });
}
