import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { vi } from 'vitest';

export interface Person {
  /** Also the number of their private conversation with the bot. */
  id: number;
  name: string;
}

/** A message of the bot's, as it now stands. */
export interface Post {
  id: string;
  to: Person['id'];
  text: string;
  buttons: { label: string; data: string }[];
}

/** What befalls a request to post. A `lost-answer` is taken and its connection cut, and a `hang` is taken and never answered. */
export type Mishap = 'limit' | 'error' | 'refusal' | 'lost-answer' | 'hang';

export const OWNER: Person = { id: 1001, name: 'owner' };
export const STRANGER: Person = { id: 2002, name: 'stranger' };

const WAIT = { timeout: 30_000, interval: 20 };

/** What the loopback Telegram and Slack have in common: the people's side, and the ways to fail. */
export abstract class ChatServer {
  abstract readonly service: 'telegram' | 'slack';
  /** As a user would paste them. */
  abstract readonly tokens: string;
  readonly posts: Post[] = [];
  /** For the next requests to post, in order. */
  readonly mishaps: Mishap[] = [];
  /** Each way in which a client broke the service's rules, or sent markup. */
  readonly violations: string[] = [];
  isRevoked = false;
  protected readonly http: Server = createServer(async (request, response) => {
    const body = await text(request).catch(() => undefined);
    if (body !== undefined) this.serve(request, body, response);
  });
  #port = 0;
  #limitedUntil = 0;

  get api(): string {
    return `http://127.0.0.1:${this.#port}`;
  }

  /** After `stop`, it comes back at the same address. */
  async start(): Promise<this> {
    await once(this.http.listen(this.#port, '127.0.0.1'), 'listening');
    this.#port = (this.http.address() as AddressInfo).port;
    return this;
  }

  async stop(): Promise<void> {
    if (!this.http.listening) return;
    const closed = once(this.http.close(), 'close');
    this.http.closeAllConnections();
    await closed;
  }

  abstract say(from: Person, text: string, repliesTo?: Post): void;
  abstract sendPicture(from: Person): void;
  /** It works on a copy of a post too, as on a phone that has not yet had the edit. */
  abstract press(from: Person, post: Post, label: string): void;
  /** Delivers all that it ever has once more, as if nothing had been acknowledged. */
  abstract redeliver(): void;
  /** How many events the bot has yet to acknowledge. */
  abstract get unacknowledged(): number;
  /** How many polls or sockets are open. */
  abstract get listeners(): number;
  protected abstract serve(request: IncomingMessage, body: string, response: ServerResponse): void;

  postsWith(part: string): Post[] {
    return this.posts.filter((post) => post.text.includes(part));
  }

  /** A copy of the newest post with this text, once there is one. */
  untilPost(part: string): Promise<Post> {
    return vi.waitFor(() => {
      const post = this.postsWith(part).at(-1);
      if (post) return structuredClone(post);
      throw new Error(`No post has "${part}": ${JSON.stringify(this.posts.slice(-8), null, 1).slice(-4000)}`);
    }, WAIT);
  }

  async untilAcknowledged(): Promise<void> {
    await vi.waitUntil(() => this.unacknowledged === 0, WAIT);
  }

  /** A limit lasts a second, and a request within it breaks the rules. */
  protected nextMishap(): Mishap | undefined {
    if (Date.now() < this.#limitedUntil) {
      this.violations.push('did not wait for the time that a 429 named');
      return 'limit';
    }
    const mishap = this.mishaps.shift();
    if (mishap === 'limit') this.#limitedUntil = Date.now() + 990;
    return mishap;
  }

  protected answer(response: ServerResponse, status: number, body: object, mishap?: Mishap): void {
    if (mishap === 'lost-answer') response.destroy();
    else if (mishap !== 'hang')
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  }

  protected errorPage(response: ServerResponse): void {
    response.writeHead(502, { 'content-type': 'text/html' }).end('<html><h1>502 Bad Gateway</h1></html>');
  }

  protected dataOf(post: Post, label: string): string {
    const button = post.buttons.find((candidate) => candidate.label === label);
    if (!button) throw new Error(`No button "${label}" on ${JSON.stringify(post)}`);
    return button.data;
  }
}
