import { randomBytes, randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { WebSocketServer } from 'ws';
import { ChatServer, type Person, type Post } from './server.ts';

interface Block {
  type: string;
  elements: { elements?: { text: string }[]; text?: { text: string }; value?: string }[];
}

interface Message {
  channel: string;
  ts: string;
  thread_ts?: string;
  latest_reply?: string;
  [field: string]: unknown;
}

interface Envelope {
  envelope_id: string;
  type: 'events_api' | 'interactive';
  payload: object;
  retry_attempt?: number;
}

/** Slack may give fewer than were asked for. */
const PAGE = 15;
const secret = (): string => randomBytes(16).toString('hex');
const escaped = (text: string): string =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

/**
 * The Web API and Socket Mode. An event that is not acknowledged comes again on the next socket, and one that happens
 * while there is no socket is only in the history, as after Slack's last retry.
 */
export class Slack extends ChatServer {
  readonly service = 'slack';
  readonly botToken = `xoxb-1-2-${secret()}`;
  readonly appToken = `xapp-1-A1-3-${secret()}`;
  readonly tokens = `${this.botToken}\n${this.appToken}`;
  /** How many sockets there have been. */
  connections = 0;
  readonly #team = `T${secret()}`;
  readonly #sockets = new WebSocketServer({ server: this.http });
  readonly #tickets = new Set<string>();
  readonly #messages: Message[] = [];
  readonly #all: Envelope[] = [];
  readonly #pending = new Map<string, Envelope>();
  #microseconds = 0;

  constructor() {
    super();
    this.#sockets.on('connection', (socket, { url = '' }) => {
      if (!this.#tickets.delete(url)) return socket.terminate();
      this.connections++;
      socket.on('error', () => {});
      socket.on('message', (data) => this.#pending.delete(JSON.parse(String(data)).envelope_id));
      socket.send(JSON.stringify({ type: 'hello', num_connections: this.listeners }));
      for (const envelope of this.#pending.values())
        socket.send(JSON.stringify({ ...envelope, retry_attempt: 1 }));
    });
  }

  override stop(): Promise<void> {
    for (const socket of this.#sockets.clients) socket.terminate();
    return super.stop();
  }

  /** Slack does this every few hours. */
  refresh(): void {
    for (const socket of this.#sockets.clients)
      socket.send(JSON.stringify({ type: 'disconnect', reason: 'refresh_requested' }));
  }

  say(from: Person, text: string, repliesTo?: Post): void {
    const linked = escaped(text).replace(/https?:\/\/\S+/g, '<$&>');
    this.#add({ channel: `D${from.id}`, user: `U${from.id}`, text: linked, thread_ts: repliesTo?.id });
  }

  sendPicture(from: Person): void {
    this.#add({ channel: `D${from.id}`, user: `U${from.id}`, text: '', subtype: 'file_share' });
  }

  press(from: Person, post: Post, label: string): void {
    this.#emit('interactive', {
      type: 'block_actions',
      user: { id: `U${from.id}` },
      channel: { id: `D${post.to}` },
      actions: [{ type: 'button', value: this.dataOf(post, label), action_ts: this.#nextTs() }],
    });
  }

  redeliver(): void {
    for (const envelope of this.#all)
      this.#deliver({ ...envelope, envelope_id: randomUUID(), retry_attempt: 2 });
  }

  get unacknowledged(): number {
    return this.#pending.size;
  }

  get listeners(): number {
    return this.#sockets.clients.size;
  }

  protected serve({ url = '', headers }: IncomingMessage, body: string, response: ServerResponse): void {
    const method = url.slice(1);
    const request = Object.fromEntries(new URLSearchParams(body));
    const token = method === 'apps.connections.open' ? this.appToken : this.botToken;
    if (headers.authorization !== `Bearer ${token}`) return this.#refuse(response, 'invalid_auth');
    if (this.isRevoked) return this.#refuse(response, 'token_revoked');
    switch (method) {
      case 'auth.test':
        return this.#ok(response, { team_id: this.#team, user_id: 'UBOT', user: 'test_bot' });
      case 'apps.connections.open': {
        const ticket = `/link/?ticket=${randomUUID()}`;
        this.#tickets.add(ticket);
        return this.#ok(response, { url: this.api.replace('http', 'ws') + ticket });
      }
      case 'chat.postMessage':
        return this.#postMessage(request, response);
      case 'chat.update':
        return this.#update(request, response);
      case 'conversations.history':
        return this.#page(
          request,
          response,
          this.#messages.filter(({ thread_ts }) => !thread_ts).toReversed(),
        );
      case 'conversations.replies':
        return this.#page(
          request,
          response,
          this.#messages.filter(({ ts, thread_ts }) => (thread_ts ?? ts) === request.ts),
        );
      default:
        this.violations.push(`called ${method}`);
        return this.#refuse(response, 'unknown_method');
    }
  }

  #page(request: Record<string, string>, response: ServerResponse, all: Message[]): void {
    const found = all.filter(
      ({ channel, ts }) => channel === request.channel && Number(ts) > Number(request.oldest ?? 0),
    );
    const start = Number(request.cursor ?? 0);
    const next_cursor = start + PAGE < found.length ? String(start + PAGE) : '';
    const messages = found.slice(start, start + PAGE).map((message) => ({ ...message, channel: undefined }));
    this.#ok(response, { messages, has_more: !!next_cursor, response_metadata: { next_cursor } });
  }

  /** Undefined once it has refused the request. */
  #contentOf(
    request: Record<string, string>,
    response: ServerResponse,
  ): Pick<Post, 'text' | 'buttons'> | undefined {
    const blocks: Block[] = JSON.parse(request.blocks ?? '[]');
    const elementsOf = (type: string): Block['elements'] =>
      blocks.flatMap((block) => (block.type === type ? block.elements : []));
    const text = elementsOf('rich_text')
      .flatMap(({ elements = [] }) => elements.map((one) => one.text))
      .join('');
    const buttons = elementsOf('actions').map((one) => ({
      label: one.text?.text ?? '',
      data: one.value ?? '',
    }));
    if (/[<>]/.test(request.text ?? '') || JSON.stringify(blocks).includes('"type":"mrkdwn"'))
      this.violations.push('allowed markup or a mention');
    const isValid =
      text &&
      text.length <= 3000 &&
      buttons.length <= 25 &&
      buttons.every(({ label }) => label && label.length <= 75);
    if (isValid) return { text, buttons };
    this.violations.push('invalid_blocks');
    return void this.#refuse(response, 'invalid_blocks');
  }

  #postMessage(request: Record<string, string>, response: ServerResponse): void {
    const content = this.#contentOf(request, response);
    if (!content) return;
    if (request.unfurl_links !== 'false' || request.unfurl_media !== 'false')
      this.violations.push('allowed a preview');
    const mishap = this.nextMishap();
    if (mishap === 'error') return this.errorPage(response);
    if (mishap === 'refusal') return this.#refuse(response, 'channel_not_found');
    if (mishap === 'limit')
      return this.answer(response.setHeader('retry-after', '1'), 429, { ok: false, error: 'ratelimited' });
    const { channel = '', text, blocks = '[]' } = request;
    const ts = this.#add({ channel, user: 'UBOT', bot_id: 'BBOT', text, blocks: JSON.parse(blocks) });
    this.posts.push({ id: ts, to: Number(channel.slice(1)), ...content });
    this.answer(response, 200, { ok: true, channel, ts }, mishap);
  }

  #update(request: Record<string, string>, response: ServerResponse): void {
    const content = this.#contentOf(request, response);
    if (!content) return;
    const post = this.posts.find(({ id, to }) => id === request.ts && `D${to}` === request.channel);
    if (!post) return this.#refuse(response, 'message_not_found');
    Object.assign(post, content);
    const event = {
      type: 'message',
      subtype: 'message_changed',
      channel: request.channel,
      ts: this.#nextTs(),
    };
    this.#emit('events_api', { type: 'event_callback', event });
    this.#ok(response, { ts: post.id });
  }

  /** The bot's own messages come back to it too. */
  #add(fields: { channel: string; thread_ts?: string } & Record<string, unknown>): string {
    const message = { type: 'message', ts: this.#nextTs(), ...fields };
    const parent = this.#messages.find(({ ts }) => ts === fields.thread_ts);
    if (parent) parent.latest_reply = message.ts;
    this.#messages.push(message);
    this.#emit('events_api', { type: 'event_callback', event: message });
    return message.ts;
  }

  #emit(type: Envelope['type'], payload: object): void {
    const envelope = { envelope_id: randomUUID(), type, payload };
    this.#all.push(envelope);
    this.#deliver(envelope);
  }

  #deliver(envelope: Envelope): void {
    const socket = [...this.#sockets.clients].at(-1);
    if (!socket) return;
    this.#pending.set(envelope.envelope_id, envelope);
    socket.send(JSON.stringify(envelope));
  }

  #nextTs(): string {
    this.#microseconds = Math.max(Date.now() * 1000, this.#microseconds + 1);
    return String(this.#microseconds).replace(/\d{6}$/, '.$&');
  }

  #ok(response: ServerResponse, result: object): void {
    this.answer(response, 200, { ok: true, ...result });
  }

  #refuse(response: ServerResponse, error: string): void {
    this.answer(response, 200, { ok: false, error });
  }
}
