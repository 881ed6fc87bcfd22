import { randomBytes, randomInt } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { ChatServer, type Person, type Post } from './server.ts';

interface Request {
  offset?: number;
  timeout?: number;
  chat_id?: string | number;
  message_id?: number;
  text?: string;
  parse_mode?: string;
  link_preview_options?: { is_disabled?: boolean };
  reply_markup?: { inline_keyboard: { text: string; callback_data: string }[][] };
}

const userOf = ({ id, name }: Person): object => ({ id, is_bot: false, first_name: name, username: name });
const buttonsOf = ({ reply_markup }: Request): Post['buttons'] =>
  (reply_markup?.inline_keyboard.flat() ?? []).map(({ text, callback_data }) => ({
    label: text,
    data: callback_data,
  }));

/** The Bot API: updates stay until an offset confirms them, and a second poll ends the first with a 409. */
export class Telegram extends ChatServer {
  readonly service = 'telegram';
  readonly #botId = randomInt(1e8, 1e9);
  tokens = this.newToken();
  hasWebhook = false;
  /** The presses whose spinner is still turning. */
  readonly spinning = new Set<string>();
  readonly #all: { update_id: number }[] = [];
  #pending: { update_id: number }[] = [];
  #poll: ServerResponse | undefined;
  #updateId = 500_000;
  #messageId = 0;

  newToken(): string {
    return `${this.#botId}:${randomBytes(26).toString('base64url')}`;
  }

  /** After a week without updates, the next id is a random one. */
  restartIds(): void {
    this.#updateId = 100;
  }

  say(from: Person, text: string, repliesTo?: Post): void {
    this.#message(from, { text, reply_to_message: repliesTo && { message_id: Number(repliesTo.id) } });
  }

  sendPicture(from: Person): void {
    this.#message(from, { photo: [{ file_id: 'picture' }] });
  }

  press(from: Person, post: Post, label: string): void {
    const id = String(randomInt(1e12));
    const message = { message_id: Number(post.id), chat: { id: post.to, type: 'private' } };
    this.spinning.add(id);
    this.#push({ callback_query: { id, from: userOf(from), message, data: this.dataOf(post, label) } });
  }

  redeliver(): void {
    this.#pending = [...this.#all];
    this.#flush();
  }

  get unacknowledged(): number {
    return this.#pending.length;
  }

  get listeners(): number {
    return this.#poll ? 1 : 0;
  }

  protected serve({ url = '' }: IncomingMessage, body: string, response: ServerResponse): void {
    const [, token, method] = /^\/bot([^/]*)\/(\w+)$/.exec(url) ?? [];
    if (token !== this.tokens || this.isRevoked) return this.#refuse(response, 401, 'Unauthorized');
    const request = JSON.parse(body || '{}');
    switch (method) {
      case 'getMe':
        return this.#ok(response, {
          id: this.#botId,
          is_bot: true,
          first_name: 'Test',
          username: 'test_bot',
        });
      case 'getUpdates':
        return this.#getUpdates(request, response);
      case 'sendMessage':
        return this.#sendMessage(request, response);
      case 'editMessageText':
        return this.#edit(request, response);
      case 'answerCallbackQuery':
        return this.spinning.delete(request.callback_query_id)
          ? this.#ok(response, true)
          : this.#refuse(response, 400, 'Bad Request: query is too old');
      default:
        this.violations.push(`called ${method}`);
        return this.#refuse(response, 404, 'Not Found');
    }
  }

  #getUpdates({ offset = 0, timeout = 0 }: Request, response: ServerResponse): void {
    if (this.hasWebhook)
      return this.#refuse(response, 409, "Conflict: can't use getUpdates method while webhook is active");
    if (this.#poll) this.#refuse(this.#poll, 409, 'Conflict: terminated by other getUpdates request');
    this.#pending = this.#pending.filter(({ update_id }) => update_id >= offset);
    this.#poll = response;
    const timer = setTimeout(() => this.#flush(), this.#pending.length > 0 ? 0 : timeout * 1000);
    response.on('close', () => {
      clearTimeout(timer);
      if (this.#poll === response) this.#poll = undefined;
    });
  }

  #flush(): void {
    if (this.#poll) this.#ok(this.#poll, this.#pending.slice(0, 100));
    this.#poll = undefined;
  }

  /** Whether it has refused the request. */
  #refuses(request: Request, response: ServerResponse): boolean {
    const { text = '', parse_mode, link_preview_options } = request;
    if (parse_mode || !link_preview_options?.is_disabled) this.violations.push('allowed markup or a preview');
    const fault =
      (!text.trim() && 'message text is empty') ||
      (text.length > 4096 && 'message is too long') ||
      (!text.isWellFormed() && 'text must be encoded in UTF-8') ||
      (buttonsOf(request).some(({ data }) => Buffer.byteLength(data) > 64) && 'BUTTON_DATA_INVALID');
    if (!fault) return false;
    this.violations.push(fault);
    this.#refuse(response, 400, `Bad Request: ${fault}`);
    return true;
  }

  #sendMessage(request: Request, response: ServerResponse): void {
    if (this.#refuses(request, response)) return;
    const mishap = this.nextMishap();
    if (mishap === 'error') return this.errorPage(response);
    if (mishap === 'refusal') return this.#refuse(response, 403, 'Forbidden: bot was blocked by the user');
    if (mishap === 'limit')
      return this.#refuse(response, 429, 'Too Many Requests: retry after 1', { retry_after: 1 });
    const message_id = ++this.#messageId;
    const { chat_id, text = '' } = request;
    this.posts.push({ id: String(message_id), to: Number(chat_id), text, buttons: buttonsOf(request) });
    this.answer(response, 200, { ok: true, result: { message_id, text } }, mishap);
  }

  #edit(request: Request, response: ServerResponse): void {
    if (this.#refuses(request, response)) return;
    const post = this.posts.find(
      ({ id, to }) => Number(id) === request.message_id && to === Number(request.chat_id),
    );
    if (!post) return this.#refuse(response, 400, 'Bad Request: message to edit not found');
    if (post.text === request.text)
      return this.#refuse(response, 400, 'Bad Request: message is not modified');
    Object.assign(post, { text: request.text, buttons: buttonsOf(request) });
    this.#ok(response, { message_id: request.message_id });
  }

  #message(from: Person, content: object): void {
    const chat = { id: from.id, type: 'private' };
    const date = Math.floor(Date.now() / 1000);
    this.#push({ message: { message_id: ++this.#messageId, date, from: userOf(from), chat, ...content } });
  }

  #push(content: object): void {
    const update = { update_id: ++this.#updateId, ...content };
    this.#all.push(update);
    this.#pending.push(update);
    this.#flush();
  }

  #ok(response: ServerResponse, result: unknown): void {
    this.answer(response, 200, { ok: true, result });
  }

  #refuse(response: ServerResponse, error_code: number, description: string, parameters?: object): void {
    this.answer(response, error_code, { ok: false, error_code, description, parameters });
  }
}
