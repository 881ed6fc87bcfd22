import { setTimeout as delay } from 'node:timers/promises';
import { messageOf } from '../../../shared/errors.ts';
import { Listeners } from '../../system/listeners.ts';
import type { Link } from './link.ts';
import { type ChatService, type Listener, ServiceError } from './service.ts';

const FIRST_RETRY_MS = 500;
const MAX_RETRY_MS = 60_000;
const DENIED_RETRY_MS = 15 * 60_000;
/** A connection that has lasted this long was sound, so the next failure starts the count anew. */
const SOUND_MS = 60_000;
const HOUR_MS = 60 * 60_000;

function pauseAfter(error: unknown, failures: number): number {
  const { retryAfterMs, fault } = error instanceof ServiceError ? error : ({} as Partial<ServiceError>);
  if (fault === 'denied') return DENIED_RETRY_MS;
  return Math.min(retryAfterMs || Math.min(FIRST_RETRY_MS * 2 ** failures, MAX_RETRY_MS), HOUR_MS);
}

/** Keeps a chat listening and sending through outages, until its signal is aborted. */
export class Connection {
  readonly #link: Link;
  readonly #service: ChatService;
  readonly #signal: AbortSignal;
  readonly #roused = new Listeners();
  readonly #problems: { listening?: string; sending?: string } = {};
  #isListening = false;

  constructor(link: Link, service: ChatService, signal: AbortSignal) {
    this.#link = link;
    this.#service = service;
    this.#signal = signal;
  }

  get isListening(): boolean {
    return this.#isListening;
  }

  get problem(): string | undefined {
    return this.#problems.listening ?? this.#problems.sending;
  }

  async run(listener: Listener): Promise<void> {
    const leave = this.#link.outbox.filled.add(() => this.#roused.emit());
    await Promise.all([this.#listen(listener), this.#send()]).finally(leave);
  }

  async #listen(listener: Listener): Promise<void> {
    const onConnected = (): void => {
      if (this.#isListening || this.#signal.aborted) return;
      this.#isListening = true;
      if (this.#problems.listening) this.#link.note('reconnected');
      this.#problems.listening = undefined;
      this.#roused.emit();
      listener.onConnected();
    };
    for (let failures = 0; !this.#signal.aborted; failures++) {
      const since = Date.now();
      const error = await this.#service
        .listen({ ...listener, onConnected }, this.#signal)
        .catch((cause: unknown) => cause);
      if (this.#isListening && Date.now() - since > SOUND_MS) failures = 0;
      this.#isListening = false;
      if (error) this.#report('listening', error);
      await this.#pause(pauseAfter(error, failures));
    }
  }

  async #send(): Promise<void> {
    for (let failures = 0; !this.#signal.aborted;) {
      try {
        // While the service is out of reach, a request would only leave a doubt whether it arrived.
        const post = this.#isListening ? this.#link.ledger.nextDue() : undefined;
        if (!post) {
          await this.#roused.until(() => true, HOUR_MS, this.#signal);
          continue;
        }
        await this.#link.outbox.deliver(this.#service, post);
        failures = 0;
        this.#problems.sending = undefined;
        this.#link.touch();
      } catch (error) {
        const fault = error instanceof ServiceError ? error.fault : undefined;
        if (fault !== 'limited') this.#report('sending', error);
        if (fault !== 'rejected') await this.#pause(pauseAfter(error, failures++));
      }
    }
  }

  #report(activity: 'listening' | 'sending', error: unknown): void {
    const problem = messageOf(error);
    const fault = error instanceof ServiceError ? error.fault : undefined;
    if (this.#signal.aborted || (problem === this.#problems[activity] && fault !== 'rejected')) return;
    this.#problems[activity] = problem;
    this.#link.note(fault === 'rejected' ? 'not_sent' : 'trouble', problem);
    if (fault === 'denied') this.#link.onDenied(problem);
  }

  async #pause(ms: number): Promise<void> {
    await delay(ms, undefined, { signal: this.#signal }).catch(() => {});
  }
}
