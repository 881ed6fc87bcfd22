import { z } from 'zod';
import { describeWait, followMessage } from '../client/follow-message.ts';
import type { Message } from '../shared/message.ts';
import { target, timeoutSeconds, type Toolbox, type ToolContext } from './toolbox.ts';

const message = z.string().describe('Up to 1 MB. The agent has not seen your conversation');

export async function replyTo(sent: Message, { engine, signal, progress }: ToolContext): Promise<string> {
  const { reply } = await followMessage(engine.call, sent, {
    until: 'reply',
    signal,
    onProgress: (waiting, waitedMs) => progress(describeWait(waiting, waitedMs)),
  });
  return reply ?? '';
}

export function registerMessageTools(toolbox: Toolbox): void {
  toolbox.add('send', {
    description:
      'Queue a message for another agent, and return at once. It is delivered exactly once, when that agent is next at its prompt. Use it for news or a follow-up; to get the reply, use `ask`.',
    input: { target, message },
    async run(input, { engine, signal }) {
      const peer = await engine.call('peer.get', { target: input.target });
      signal.throwIfAborted();
      const { id, heldBy } = await engine.call('message.send', { session: peer.id, text: input.message });
      return `Queued for "${peer.title}" as ${id}${heldBy ? `: ${heldBy}` : ''}.`;
    },
  });

  toolbox.add('ask', {
    description:
      'Ask a running agent, wait, and return its answer. A busy agent fails at once unless `queue` is set. A question that times out or is cancelled before the agent has it is never delivered.',
    input: {
      target,
      message,
      queue: z.boolean().default(false).describe('Wait for a busy agent, in place of failing'),
      timeout_seconds: timeoutSeconds,
    },
    async run({ target, message: text, queue, timeout_seconds }, context) {
      const timeoutMs = timeout_seconds * 1000;
      return replyTo(await context.engine.call('message.ask', { target, text, queue, timeoutMs }), context);
    },
  });
}
