import type { Call } from '../shared/contract.ts';
import { MusterError } from '../shared/errors.ts';
import { isOpen, type Message } from '../shared/message.ts';

const FIRST_WORD_MS = 2000;
const PROGRESS_MS = 15_000;

export interface Following {
  until: 'submission' | 'reply';
  /** Called every 15 s, and sooner if the message is held up before it is typed. */
  onProgress?(message: Message, waitedMs: number): void;
  /** Gives up. A message that has not been typed is then cancelled, so that it is not delivered later. */
  signal?: AbortSignal;
}

export function describeWait({ state, heldBy }: Message, waitedMs: number): string {
  const stage = state === 'delivered' ? 'Waiting for the reply' : 'Queued';
  return `${stage} (${Math.round(waitedMs / 1000)} s)${heldBy ? `: ${heldBy}` : ''}`;
}

/** Waits for a message to get as far as asked, across engine restarts, and throws if it does not. */
export async function followMessage(
  call: Call,
  { id }: Message,
  { until, onProgress, signal }: Following,
): Promise<Message> {
  const began = Date.now();
  const aborted = new Promise<undefined>((resolve) => {
    if (signal?.aborted) resolve(undefined);
    signal?.addEventListener('abort', () => resolve(undefined));
  });
  for (let patienceMs = FIRST_WORD_MS; ; patienceMs = PROGRESS_MS - ((Date.now() - began) % PROGRESS_MS)) {
    const waiting = call('message.wait', { id, until, patienceMs });
    const message = await Promise.race([waiting, aborted]);
    if (!message) {
      waiting.catch(() => {});
      const { state, error } = await call('message.cancel', { id, givingUp: true });
      if (state === 'unconfirmed' && error)
        throw new MusterError(error.code, `Stopped waiting. ${error.message}`);
      const outcome = state === 'cancelled' ? 'Nothing was sent.' : 'The agent already has the message.';
      throw new MusterError('DELIVERY_FAILED', `Stopped waiting. ${outcome}`);
    }
    const isSubmitted = message.state === 'delivered' || message.state === 'unanswered';
    if (until === 'submission' && isSubmitted) return message;
    if (message.error) throw new MusterError(message.error.code, message.error.message);
    if (!isOpen(message)) return message;
    if (patienceMs !== FIRST_WORD_MS || message.state === 'queued') onProgress?.(message, Date.now() - began);
  }
}
