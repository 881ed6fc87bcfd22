import { MusterError } from '../../../shared/errors.ts';
import { isWithinGroup } from '../../../shared/group.ts';
import { onHost } from '../../../shared/host.ts';
import type { Message } from '../../../shared/message.ts';
import type { Session } from '../../../shared/session.ts';
import { Listeners } from '../../system/listeners.ts';
import type { TerminalSize, Viewer, ViewerSink } from '../../terminals/terminal-host.ts';
import type { CallOptions, Link } from '../link.ts';
import { earlyViewer } from './early-viewer.ts';
import { Line } from './line.ts';
import { Mirror } from './mirror.ts';
import { Notices } from './notices.ts';
import { Outbox, type Post, refusalFor } from './outbox.ts';
import type { Fields } from './routes.ts';
import type { HostStore } from './store.ts';

/** How long a message waits for a first connection before it is queued. */
const FIRST_CONTACT_MS = 10_000;
const MIN_ID_PREFIX = 6;

/** One host, as this machine follows it and acts on it. */
export class FollowedHost {
  /** There is something to notify of. */
  readonly reminded = new Listeners();
  readonly name: string;
  readonly line: Line;
  readonly mirror: Mirror;
  readonly outbox: Outbox;
  readonly notices: Notices;
  /** The session that the user looks at. */
  #watched: string | null = null;
  /** The session whose checkout is followed, by the host's id. */
  #reviewed: unknown = null;

  constructor(link: Link, store: HostStore) {
    this.name = link.remote.name;
    this.line = new Line(link);
    this.mirror = new Mirror(this.line, store);
    this.outbox = new Outbox(this.line, store);
    this.notices = new Notices(this.name, this.mirror, store);
    this.mirror.changed.add(() => {
      const item = this.mirror.session(this.#watched ?? '')?.item;
      if (item && this.notices.isNew(item)) this.#see();
      // After the window has the state that goes with it.
      if (this.notices.review()) setImmediate(() => this.reminded.emit());
    });
    link.onStatus(() => this.line.isUp && this.#reviewed && this.#review(this.#reviewed));
  }

  /** With the messages that still wait on this machine. */
  view(id: string): Session | undefined {
    const session = this.mirror.session(id);
    const waiting = this.#waitingFor(id).length;
    return session && waiting ? { ...session, queuedMessages: session.queuedMessages + waiting } : session;
  }

  /** The host is never told what is watched: it would go on thinking so after a drop, and count a DONE as seen. */
  watch(sessionId: string | null): void {
    this.#watched = sessionId;
    this.#see();
  }

  async viewTerminal(terminalId: string, size: TerminalSize, sink: ViewerSink): Promise<Viewer> {
    const opening = this.line.link.viewTerminal(this.bare(terminalId), size, sink);
    if (!this.line.isUp) return earlyViewer(opening, sink);
    // Keys wait for the terminal to open, but not for a link that turns out to be dead.
    const lost = Promise.withResolvers<Viewer>();
    const leave = this.line.link.onStatus(() => {
      if (this.line.isUp) return;
      leave();
      lost.resolve(earlyViewer(opening, sink));
    });
    return Promise.race([opening, lost.promise]).finally(leave);
  }

  stopReview(): void {
    if (this.#reviewed) this.#review(null);
  }

  /** `given` is in this machine's terms, and `input` is the same in the host's. */
  async run(
    operation: string,
    given: Fields,
    input: Fields,
    options: Required<CallOptions>,
  ): Promise<unknown> {
    const { outbox, line } = this;
    const id = String(given.id);
    const isWholeHost = given.group === onHost(this.name, '');
    switch (operation) {
      case 'message.send':
      case 'message.ask':
      case 'inbox.reply': {
        if (line.fault && !options.isAgent) await this.#tryAgain();
        const sessionId = await this.#addressee(String(given.session ?? given.target ?? given.item));
        return outbox.post({ operation, input: input as Post['input'], sessionId, ...options });
      }
      case 'message.wait':
        if (outbox.has(id)) return outbox.wait(id, String(input.until), Number(input.patienceMs));
        break;
      case 'message.cancel':
        if (outbox.has(id)) return outbox.cancel(id, !!input.givingUp);
        break;
      case 'message.list': {
        const waiting = this.#waitingFor(await this.#addressee(String(given.session)));
        const there = line.isUp ? await line.call<Message[]>(operation, input, options) : [];
        return [...there, ...waiting.filter((message) => !there.some((other) => other.id === message.id))];
      }
      case 'message.broadcast':
        if (isWholeHost) input.sessions ??= this.mirror.sessions().map((session) => this.bare(session.id));
        break;
      case 'changes.watch':
        this.#reviewed = input.session;
        break;
      case 'inbox.muteGroup':
        if (isWholeHost) return this.mirror.mute(!!input.muted);
        break;
      case 'group.update':
        if (typeof input.collapsed === 'boolean')
          return this.mirror.fold(String(given.group), input.collapsed);
    }
    if (isWholeHost && /^(group\.|edit\.\w+Group)/.test(operation))
      throw new MusterError('INVALID_OPERATION', `${this.name} is a host. That is for the groups in it.`);
    return line.call(operation, input, options);
  }

  /** As the host itself names it. */
  bare(name: string): string {
    return name.slice(onHost(this.name, '').length);
  }

  close(): void {
    this.line.link.close();
    this.mirror.close();
  }

  /** The user may have mended it, and its next attempt is minutes away. */
  async #tryAgain(): Promise<void> {
    const { link } = this.line;
    const before = link.status;
    link.retryNow();
    await this.mirror.changed.until(() => link.status !== before, FIRST_CONTACT_MS);
  }

  #waitingFor(id: string): Message[] {
    return this.outbox.waiting().filter(({ sessionId }) => sessionId === id);
  }

  #see(): void {
    const item = this.mirror.session(this.#watched ?? '')?.item;
    if (!item || !this.mirror.isCurrent) return;
    this.notices.note(item);
    // If this fails, the item stays in the inbox.
    if (item.kind === 'finished' || item.kind === 'failure')
      this.line.call('inbox.markRead', { item: this.bare(item.id) }).catch(() => {});
  }

  #review(session: unknown): void {
    this.#reviewed = session;
    const push = { type: 'changes', sessionId: onHost(this.name, String(session)) } as const;
    this.line.call('changes.watch', { session }).then(
      () => session && this.mirror.pushed.emit(push),
      () => {},
    );
  }

  /** Only for showing where a message waits. The host has the last word on what a name means. */
  async #addressee(name: string): Promise<string> {
    const { mirror, line } = this;
    const isSettled = (): boolean => mirror.host().state !== 'connecting';
    if (!isSettled()) await mirror.changed.until(isSettled, FIRST_CONTACT_MS);
    const [, project, title = this.bare(name)] = /^@([^/]+)\/(.+)$/s.exec(this.bare(name)) ?? [];
    const isMeant = (session: Session): boolean =>
      session.item?.id === name ||
      (title.length >= MIN_ID_PREFIX && session.id.startsWith(name)) ||
      (session.title.toLowerCase() === title.toLowerCase() &&
        (!project || isWithinGroup(session.group, onHost(this.name, `/${project}`))));
    const session = mirror.session(name) ?? mirror.sessions().find(isMeant);
    if (session || line.isUp) return session?.id ?? name;
    if (line.fault) throw refusalFor(line.fault);
    throw new MusterError(
      'HOST_UNAVAILABLE',
      `${line.link.status.cause ?? `${this.name} does not answer.`} It had no session "${title}" when it was last reached, so nothing was queued.`,
    );
  }
}
