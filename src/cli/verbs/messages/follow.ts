import { describeWait, type Following, followMessage } from '../../../client/follow-message.ts';
import type { Message } from '../../../shared/message.ts';
import { timestamp } from '../../output/session-json.ts';
import { plainLines } from '../../output/text.ts';
import type { Context, Report } from '../../verb.ts';

const INTERRUPTS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

export function messageJson(message: Message): Record<string, unknown> {
  return {
    message_id: message.id,
    session_id: message.sessionId,
    kind: message.kind,
    from_id: message.from?.id,
    from_title: message.from?.title,
    preview: message.preview,
    delivery: message.state,
    held_by: message.heldBy,
    cause: message.error?.message,
    created_at: timestamp(message.createdAt),
  };
}

/** Follows a message for a command: with progress on stderr, and taken back on Ctrl+C. */
export async function follow(
  { call, tell }: Context,
  message: Message,
  until: Following['until'],
  { progress = true, quiet }: { progress?: boolean; quiet?: boolean },
): Promise<Message> {
  const interrupt = new AbortController();
  const abort = (): void => interrupt.abort();
  const onProgress: Following['onProgress'] = (waiting, waitedMs) => {
    if (progress && !quiet) tell(describeWait(waiting, waitedMs));
  };
  for (const name of INTERRUPTS) process.once(name, abort);
  try {
    return await followMessage(call, message, { until, onProgress, signal: interrupt.signal });
  } finally {
    for (const name of INTERRUPTS) process.off(name, abort);
  }
}

/** Only the reply, so that it can be piped. */
export function replyReport(message: Message, fields: object = {}): Report {
  const text = plainLines(message.reply ?? '');
  return {
    json: () => ({ success: true, ...messageJson(message), ...fields, content: message.reply ?? '' }),
    text: () => text,
    quiet: text,
  };
}
