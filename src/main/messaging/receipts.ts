import type { ErrorData } from '../../shared/errors.ts';
import { openingOf, squash } from '../agents/text.ts';
import type { Observation, Status } from '../sessions/status.ts';
import type { MessageStore, StoredMessage } from './message-store.ts';

const failure = (code: ErrorData['code'], message: string): { error: ErrorData } => ({
  error: { code, message },
});

/** Whether this shows that the agent took the message. What the screen shows is judged while typing, not here. */
function isReceipt(
  messages: MessageStore,
  message: StoredMessage,
  { fact, source }: Observation,
  status: Status,
): boolean {
  const { isArgument, hasEnter } = message.submission ?? {};
  if (!isArgument && !hasEnter) return false;
  if (fact.kind === 'prompted') {
    // The agent also prompts itself, as when background work ends.
    return (
      fact.text === undefined || squash(fact.text).includes(openingOf(messages.text(message.id)).slice(0, 40))
    );
  }
  if (status.hasHooks) return false;
  const isBusy =
    fact.kind === 'phase' || (isArgument && fact.kind === 'screen') ? status.phase === 'busy' : false;
  return isBusy || (fact.kind === 'ended' && (source !== 'screen' || hasText(fact.outcome)));
}

/** A screen that went idle with no reply to be found may only be a pause before the work. */
const hasText = (outcome: { kind: string; text?: string } | undefined): boolean =>
  outcome?.kind !== 'reply' || !!outcome.text;

function whenEnded(messages: MessageStore, message: StoredMessage, status: Status): void {
  const ended = (when: string): string =>
    status.failure ? `The session failed ${when}: ${status.failure.message}` : `The session stopped ${when}.`;
  if (message.state === 'delivered') {
    messages.update(message.id, {
      state: 'unanswered',
      ...failure('NO_REPLY', ended('before it replied')),
    });
  } else if (message.submission?.isArgument && !message.awaited) {
    // A first task that never got past start-up, as when trust was refused, goes with the next start.
    messages.update(message.id, { state: 'queued', submission: undefined });
  } else if (message.submission?.hasEnter) {
    // Told that it failed, its sender would send it a second time.
    messages.update(message.id, {
      state: 'unconfirmed',
      ...failure('UNCONFIRMED', ended('as the message was submitted, so the agent may have taken it')),
    });
  } else {
    messages.update(message.id, {
      state: 'failed',
      ...failure('DELIVERY_FAILED', ended('before it took the message')),
    });
  }
}

/**
 * Moves a session's first message along as its signals come in. This runs in the transaction that stores
 * them, so that a crash cannot keep a receipt or a reply from its message.
 */
export function recordProgress(
  messages: MessageStore,
  sessionId: string,
  observations: Observation[],
  status: Status,
): void {
  let message: StoredMessage | undefined = messages.openFor(sessionId)[0];
  if (!message?.submission) return;
  const { id } = message;

  for (const observation of message.submission.terminalId === status.terminalId ? observations : []) {
    const { fact, source } = observation;
    if (message?.state === 'submitting' && isReceipt(messages, message, observation, status)) {
      message = messages.update(id, { state: 'delivered' });
    }
    if (message?.state !== 'delivered' || fact.kind !== 'ended') continue;
    const { outcome = { kind: 'reply', text: '' } } = fact;
    if (outcome.kind === 'reply') {
      if (source !== 'screen' || outcome.text || outcome.isSurelyEmpty)
        message = messages.update(id, { hasOutcome: true, error: undefined }, { reply: outcome.text });
    } else {
      const cause =
        outcome.kind === 'error' ? `its turn failed: ${outcome.failure.message}` : 'its turn was interrupted';
      message = messages.update(id, {
        hasOutcome: true,
        ...failure('NO_REPLY', `The message was submitted, but ${cause}`),
      });
    }
  }

  const hasEnded = status.phase === 'ended' || message?.submission?.terminalId !== status.terminalId;
  if (message?.hasOutcome && (status.phase === 'idle' || hasEnded)) {
    messages.update(id, { state: message.error ? 'unanswered' : 'answered' });
  } else if (message && hasEnded) {
    whenEnded(messages, message, status);
  }
}
