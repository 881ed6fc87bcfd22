import { setTimeout as pause } from 'node:timers/promises';
import type { WatcherSource } from '../../../shared/contract/watchers.ts';
import { messageOf } from '../../../shared/errors.ts';
import type { WatcherType } from '../../../shared/watcher.ts';
import { oneLine } from '../../agents/text.ts';
import { errorCode } from '../../system/files.ts';
import {
  type Follow,
  type Link,
  LoginRefused,
  Overloaded,
  SetupFault,
  type SourceOf,
} from './sources/source.ts';

const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 30_000;
const LOGIN_RETRY_MS = 15 * 60_000;
/** A connection that has held this long was a good one. */
const STEADY_MS = 30_000;

const SOURCES: { [Type in WatcherType]: () => Promise<{ follow: Follow<SourceOf<Type>> }> } = {
  webhook: () => import('./sources/webhook.ts'),
  github: () => import('./sources/github.ts'),
  ntfy: () => import('./sources/ntfy.ts'),
  slack: () => import('./sources/slack.ts'),
  email: () => import('./sources/email.ts'),
};

export interface Outage {
  cause: string;
  since: number;
  attempts: number;
  /** It will not pass by itself. */
  needsUser: boolean;
  isLogin: boolean;
}

interface Owner {
  /** Asked anew for each attempt. */
  open(signal: AbortSignal): { source: WatcherSource; link: Link };
  /** An attempt has failed, or the first since an outage has worked. */
  changed(outage: Outage | undefined): void;
}

/** `fetch` hides the reason in the cause. */
function causeOf(error: unknown): string {
  const inner = error instanceof TypeError && error.cause ? error.cause : error;
  return oneLine(messageOf(inner) || (errorCode(inner) ?? 'The connection failed')).replace(/\.$/, '');
}

/** Keeps one watcher listening: tries again after each failure, ever more slowly. */
export class Connection {
  outage: Outage | undefined;
  readonly startedAt = Date.now();
  readonly #owner: Owner;
  readonly #closer = new AbortController();
  readonly #firstAttempt = Promise.withResolvers<void>();
  readonly #ended: Promise<void>;

  constructor(owner: Owner) {
    this.#owner = owner;
    this.#ended = this.#run().finally(this.#firstAttempt.resolve);
  }

  /** Resolves once it listens, or has failed to. */
  get tried(): Promise<void> {
    return this.#firstAttempt.promise;
  }

  close(): Promise<void> {
    this.#closer.abort();
    return this.#ended;
  }

  async #attempt(signal: AbortSignal): Promise<void> {
    const { source, link } = this.#owner.open(signal);
    const { follow } = (await SOURCES[source.type]()) as { follow: Follow<WatcherSource> };
    signal.throwIfAborted();
    await follow(source, {
      ...link,
      ready: (port) => {
        link.ready(port);
        const wasDown = !!this.outage;
        this.outage = undefined;
        if (wasDown) this.#owner.changed(undefined);
        this.#firstAttempt.resolve();
      },
    });
  }

  async #run(): Promise<void> {
    const { signal } = this.#closer;
    for (let delay = FIRST_RETRY_MS; !signal.aborted; delay = Math.min(2 * delay, LONGEST_RETRY_MS)) {
      const began = Date.now();
      const error: unknown = await this.#attempt(signal).catch((failure) => failure);
      if (signal.aborted) return;
      if (!this.outage && Date.now() - began > STEADY_MS) delay = FIRST_RETRY_MS;
      this.outage = {
        cause: causeOf(error),
        since: this.outage?.since ?? Date.now(),
        attempts: (this.outage?.attempts ?? 0) + 1,
        needsUser: error instanceof SetupFault,
        isLogin: error instanceof LoginRefused,
      };
      this.#owner.changed(this.outage);
      this.#firstAttempt.resolve();
      const asked = error instanceof Overloaded ? Math.min(error.retryInMs, LOGIN_RETRY_MS) : 0;
      const wait = this.outage.isLogin ? LOGIN_RETRY_MS : Math.max(asked, delay * (1 + Math.random() / 4));
      await pause(wait, undefined, { signal }).catch(() => {});
    }
  }
}
