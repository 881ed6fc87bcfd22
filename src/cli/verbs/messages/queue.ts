import { sessionArgument, sessionRef } from '../../inputs.ts';
import { table } from '../../output/table.ts';
import { done } from '../../output/text.ts';
import { verb } from '../../verb.ts';
import { messageJson } from './follow.ts';

export const listQueue = verb({
  name: 'list',
  aliases: ['ls'],
  summary: 'List the messages that wait or are being worked on, oldest first',
  arguments: { session: { ...sessionArgument, optional: true } },
  flags: { all: { help: 'include the latest ones that have ended' } },
  quiet: 'their ids',
  examples: ['muster queue list', 'muster queue list api --all --json'],
  async run({ session, all }, { call }) {
    const [messages, sessions] = await Promise.all([
      call('message.list', { session: session && sessionRef(session), all }),
      call('session.list', { archived: true }),
    ]);
    const titles = new Map(sessions.map(({ id, title }) => [id, title]));
    const rows = messages.map(({ id, sessionId, from, state, heldBy, preview }) => [
      id,
      titles.get(sessionId) ?? sessionId,
      from?.title ?? 'you',
      heldBy ? `${state}: ${heldBy}` : state,
      preview,
    ]);
    return {
      json: () => messages.map(messageJson),
      text: () =>
        rows.length > 0
          ? table(rows, { header: ['ID', 'TO', 'FROM', 'STATE', 'MESSAGE'], shrinkable: [3, 4] })
          : 'No message waits.',
      quiet: messages.map(({ id }) => id).join('\n'),
    };
  },
});

export const cancelQueued = verb({
  name: 'cancel',
  summary: 'Take back a message that has not been typed yet',
  arguments: { id: { help: 'its id, from "muster queue list"' } },
  examples: ['muster queue cancel m-3f9a1c0b7d2e44'],
  run: async ({ id }, { call }) =>
    done(`Cancelled ${id}.`, messageJson(await call('message.cancel', { id }))),
});
