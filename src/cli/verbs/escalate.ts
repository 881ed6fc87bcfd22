import { sessionRef } from '../inputs.ts';
import { done } from '../output/text.ts';
import { verb } from '../verb.ts';
import { messageFileFlag, messageText, textArgument } from './messages/message-input.ts';

export const escalate = verb({
  name: 'escalate',
  summary: "Put a question or a report in the user's inbox",
  details:
    "It returns at once. The user's reply comes to the session as a message. The text is Markdown, of at most 20,000 characters.",
  arguments: { text: textArgument },
  flags: {
    title: { short: 't', value: 'title', help: "its heading (default: the session's title)" },
    choice: { value: 'label', repeatable: true, help: 'an answer to offer as a button; repeatable' },
    session: {
      value: 'session',
      help: 'the session that gets the reply (default: the one that the command runs in)',
    },
    messageFile: messageFileFlag,
  },
  quiet: 'its id',
  examples: [
    'muster escalate "The staging key has expired. Which one should I use?"',
    'muster escalate "CI is green. Release 2.4?" --choice Release --choice Wait',
  ],
  async run(input, { call }) {
    const { id, title, sessionId } = await call('escalation.raise', {
      text: await messageText(input.text, input.messageFile),
      title: input.title,
      choices: input.choice,
      session: input.session && sessionRef(input.session),
    });
    const next = sessionId ? ' A reply will come as a message.' : '';
    return {
      ...done(`It is in the user's inbox as ${id}.${next}`, { id, title, session_id: sessionId ?? null }),
      quiet: id,
    };
  },
});
