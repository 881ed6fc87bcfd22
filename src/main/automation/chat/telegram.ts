import type { Message, Update, User } from 'grammy/types';
// This build uses the runtime's own `fetch`.
import { Api, GrammyError, HttpError } from 'grammy/web';
import { MusterError } from '../../../shared/errors.ts';
import {
  type Access,
  type ChatService,
  type Heard,
  networkError,
  type Outgoing,
  ServiceError,
} from './service.ts';

const POLL_SECONDS = 50;
const ANSWER_SECONDS = 20;

/** grammY declares the signal of a polyfill, and takes the runtime's. */
type Signal = Parameters<Api['getMe']>[0];

function serviceError(error: unknown): ServiceError {
  if (!(error instanceof GrammyError)) {
    const cause = error instanceof HttpError ? error.error : error;
    return cause instanceof SyntaxError
      ? new ServiceError('cut-off', 'Telegram answered with an error page')
      : networkError('Telegram', cause);
  }
  const { error_code: code, description, parameters } = error;
  if (code === 401 || code === 404) return new ServiceError('denied', 'Telegram does not accept the token');
  if (code === 429) return new ServiceError('limited', 'Telegram asks for a pause', parameters.retry_after);
  if (code === 409) {
    const other = /webhook/i.test(description) ? 'a webhook' : 'another program that polls it';
    return new ServiceError(
      'unavailable',
      `This bot has ${other}. End that, or give Muster a bot of its own`,
    );
  }
  // A gateway may fail after the request has been carried out.
  return new ServiceError(code >= 500 ? 'cut-off' : 'rejected', `Telegram says: ${description}`);
}

const fail = (error: unknown): never => {
  throw serviceError(error);
};

const userOf = ({ id, username, first_name }: User): Heard['user'] => ({
  id: String(id),
  name: username ? `@${username}` : first_name,
});

function messageOf(message: Message): Heard | undefined {
  const { from, chat, message_id, date, text = '', reply_to_message, forward_origin } = message;
  // A group's anonymous administrators all send as one and the same user.
  if (!from || from.is_bot || message.sender_chat) return undefined;
  return {
    kind: 'message',
    id: `${chat.id}/${message_id}`,
    at: date * 1000,
    user: userOf(from),
    place: String(chat.id),
    text,
    repliesTo: reply_to_message && String(reply_to_message.message_id),
    isForwarded: !!forward_origin,
  };
}

function heardIn({ message, callback_query: press }: Update): Heard | undefined {
  if (message) return messageOf(message);
  if (!press?.message) return undefined;
  const [key = '', button] = press.data?.split(':') ?? [];
  const place = String(press.message.chat.id);
  return {
    kind: 'press',
    id: press.id,
    at: Date.now(),
    user: userOf(press.from),
    place,
    key,
    button: Number(button),
  };
}

/** With no `parse_mode`, nothing in the text is markup. A preview would have Telegram fetch an agent's link. */
function optionsOf({ key, buttons }: Outgoing): Parameters<Api['editMessageText']>[3] & object {
  const all = buttons.map((text, index) => ({ text, callback_data: `${key}:${index}` }));
  const rows = all.length === 2 && buttons.join('').length < 24 ? [all] : all.map((button) => [button]);
  return { link_preview_options: { is_disabled: true }, reply_markup: { inline_keyboard: rows } };
}

export function open({ tokens, api: address, signal: ended }: Access): ChatService {
  const token = tokens.trim();
  if (!/^\d+:[\w-]{20,}$/.test(token)) {
    throw new MusterError(
      'INVALID_INPUT',
      'That is not a Telegram bot token, which is digits, a colon and about 35 characters. @BotFather gives you one.',
    );
  }
  const apiRoot = address?.replace(/\/+$/, '');
  const api = new Api(token, { apiRoot, timeoutSeconds: ANSWER_SECONDS });
  const poller = new Api(token, { apiRoot, timeoutSeconds: POLL_SECONDS + ANSWER_SECONDS });
  const signal = ended as unknown as Signal;

  return {
    async identify() {
      const { id, username } = await api.getMe(signal).catch(fail);
      return { id: String(id), name: `@${username}` };
    },

    async listen(listener, stopped) {
      // An offset confirms all before it, so it is sent once and not kept: after a quiet week, ids start anew.
      for (let offset: number | undefined, timeout = 0; ; timeout = POLL_SECONDS) {
        const updates: Update[] = await poller
          .getUpdates(
            { offset, timeout, allowed_updates: ['message', 'callback_query'] },
            stopped as unknown as Signal,
          )
          .catch(fail);
        for (const heard of updates.map(heardIn)) {
          if (heard) listener.hear(heard);
          // This only ends the button's spinner, and is refused for an old press.
          if (heard?.kind === 'press') api.answerCallbackQuery(heard.id, {}, signal).catch(() => {});
        }
        const last = updates.at(-1);
        offset = last && last.update_id + 1;
        listener.onConnected();
      }
    },

    async send(post) {
      const sent = await api.sendMessage(post.place, post.text, optionsOf(post), signal).catch(fail);
      return String(sent.message_id);
    },

    async edit(remoteId, post) {
      await api.editMessageText(post.place, Number(remoteId), post.text, optionsOf(post), signal).catch(fail);
    },
  };
}
