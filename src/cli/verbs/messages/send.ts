import { MusterError } from '../../../shared/errors.ts';
import { count } from '../../../shared/numbers.ts';
import { groupArgument, sessionArgument, sessionRef } from '../../inputs.ts';
import { done } from '../../output/text.ts';
import { promptFlag } from '../../saved.ts';
import { verb } from '../../verb.ts';
import { follow, messageJson, replyReport } from './follow.ts';
import {
  messageFileFlag,
  messageText,
  progressFlag,
  promptedText,
  textArgument,
  timeoutFlag,
  timeoutOf,
} from './message-input.ts';

export const send = verb({
  name: 'send',
  summary: 'Send a session a message',
  details:
    'It waits until the agent is at an empty prompt, submits the message once, and exits with 0 only on evidence that the agent took it. A message that failed or timed out is never delivered later.',
  arguments: { session: sessionArgument, text: textArgument },
  flags: {
    messageFile: messageFileFlag,
    ...promptFlag,
    wait: {
      help: "wait for this message's reply, and print it",
      negated: 'return once the message is stored in the queue',
    },
    draft: { help: 'type it without submitting it' },
    timeout: timeoutFlag,
    deferIfBusy: { help: 'accepted for agent-deck scripts: a message always waits for a busy agent' },
    deferTimeout: { value: 'time', help: 'another name for --timeout' },
    ...progressFlag,
  },
  quiet: 'the reply',
  examples: [
    'muster session send api "Run the tests again"',
    'muster session send api --wait "What is left to do?"',
    'muster session send reviewer --no-wait --message-file notes.md',
  ],
  async run(input, context) {
    const { wait, draft, timeout = input.deferTimeout } = input;
    if (draft && wait)
      throw new MusterError('INVALID_INPUT', 'A draft has no reply. Drop --wait or --draft.');
    const awaited = wait === false ? undefined : wait ? 'reply' : 'submission';
    const timeoutMs = awaited || timeout ? timeoutOf(timeout) : undefined;
    const text = await promptedText(context.call, input);
    const queued = await context.call('message.send', {
      session: sessionRef(input.session),
      text,
      awaited,
      timeoutMs,
      draft,
    });
    if (!awaited)
      return done(`Queued ${queued.id}${queued.heldBy ? `: ${queued.heldBy}` : ''}.`, messageJson(queued));
    const message = await follow(context, queued, awaited, input);
    return wait
      ? replyReport(message)
      : done(draft ? 'Typed, and not submitted.' : 'Submitted.', messageJson(message));
  },
});

export const ask = verb({
  name: 'ask',
  summary: 'Ask another agent, and print its answer',
  details:
    'A bare name is looked up in your own project, which is your top-level group; from outside Muster, in all. The agent sees "[Muster ask from YOU]" before the text.',
  arguments: {
    target: { help: 'a name, @project/name, or an id', optional: true },
    text: textArgument,
  },
  flags: {
    session: { short: 's', value: 'target', help: 'the target, as a flag' },
    message: { short: 'm', value: 'text', help: 'the message, as a flag' },
    messageFile: messageFileFlag,
    queue: { help: 'wait for a busy agent, in place of failing at once' },
    timeout: { ...timeoutFlag, short: 't', help: `${timeoutFlag.help}, at most 1h` },
    ...progressFlag,
  },
  quiet: 'the answer',
  examples: [
    'muster ask Reviewer "Is the migration safe?"',
    'muster ask @backend/reviewer --queue -t 30m --message-file question.md',
  ],
  async run(input, context) {
    const words = [input.session, input.target, input.text, input.message].filter(
      (word) => word !== undefined,
    );
    const [target, given, extra] = words;
    if (target === undefined || (input.session ?? input.target) === undefined) {
      throw new MusterError('INVALID_INPUT', 'Name the agent to ask. "muster agents" lists them.');
    }
    if (extra !== undefined)
      throw new MusterError('INVALID_INPUT', 'Give one target and one message. Quote each that has spaces.');
    const timeoutMs = timeoutOf(input.timeout);
    const text = await messageText(given, input.messageFile);
    const queued = await context.call('message.ask', { target, text, timeoutMs, queue: input.queue });
    return replyReport(await follow(context, queued, 'reply', input));
  },
});

export const broadcast = verb({
  name: 'broadcast',
  summary: 'Queue a message for every running agent in a group',
  details: 'Groups below it are included, and the sender is not.',
  arguments: { group: groupArgument, text: textArgument },
  flags: { messageFile: messageFileFlag, ...promptFlag },
  examples: ['muster broadcast backend "main has moved: rebase before you go on"'],
  async run({ group, ...input }, { call }) {
    const messages = await call('message.broadcast', { group, text: await promptedText(call, input) });
    return done(`Queued for ${count(messages.length, 'agent')}.`, { messages: messages.map(messageJson) });
  },
});
