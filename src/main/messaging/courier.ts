import type { ErrorData } from '../../shared/errors.ts';
import type { Lifecycle } from '../sessions/lifecycle.ts';
import type { Monitor } from '../sessions/monitor.ts';
import type { Services } from '../sessions/services.ts';
import type { Status } from '../sessions/status.ts';
import { ageOf } from '../system/clock.ts';
import { mergeNotices } from './child-notices.ts';
import type { StoredMessage } from './message-store.ts';
import { viewPrompt } from './prompt-view.ts';
import { Submission } from './submission.ts';

/** A draft goes away without any signal, so the screen is looked at again. */
const LOOK_AGAIN_MS = 400;
/** Keys that the user has just pressed may not be on screen yet. */
const TYPING_QUIET_MS = 1500;
/** How long an agent may sit idle after taking a message before that counts as no reply. */
const SILENCE_MS = { withHooks: 1500, without: 10_000 };
const RETRY_MS = 2000;

function reasonInStatus(status: Status | undefined): string | undefined {
  if (!status || status.phase === 'ended') return 'it is not running';
  if (status.phase === 'waiting') return `it is waiting for the user: ${status.question?.summary}`;
  return { starting: 'it is starting', busy: 'it is working', idle: undefined }[status.phase];
}

/** Takes each session's messages to it, one at a time and in order, whenever it can take one. */
export class Courier {
  readonly #services: Services;
  readonly #lifecycle: Lifecycle;
  /** The sessions being served, and whether something changed meanwhile. */
  readonly #rounds = new Map<string, { isStale: boolean; done: Promise<void> }>();
  readonly #timers = new Map<string, NodeJS.Timeout>();
  readonly #silences = new Map<string, { of: string; since: number }>();
  readonly #reasonsOnScreen = new Map<string, string>();

  constructor(services: Services, lifecycle: Lifecycle) {
    this.#services = services;
    this.#lifecycle = lifecycle;
  }

  /** Call once the sessions' true states are known. */
  start(): void {
    const { statuses, messages, registry } = this.#services;
    statuses.changed.add((sessionId) => this.#wake(sessionId));
    messages.changed.add(({ sessionId }) => this.#wake(sessionId));
    const wakeAll = (): void =>
      new Set(messages.open().map(({ sessionId }) => sessionId)).forEach((id) => this.#wake(id));
    registry.changed.add(wakeAll);
    wakeAll();
  }

  /** Why a message has not moved on. */
  heldBy(message: StoredMessage): string | undefined {
    const { statuses, messages, registry } = this.#services;
    if (registry.session(message.sessionId)?.queued) return 'it is queued to start';
    const ahead = messages.openFor(message.sessionId).findIndex(({ id }) => id === message.id);
    if (ahead < 0) return undefined;
    const reason =
      reasonInStatus(statuses.get(message.sessionId)) ?? this.#reasonsOnScreen.get(message.sessionId);
    if (!reason && registry.session(message.sessionId)?.restartDue) return 'it is about to be restarted';
    return reason ?? (ahead > 0 ? 'earlier messages come first' : undefined);
  }

  async close(): Promise<void> {
    for (const timer of this.#timers.values()) clearTimeout(timer);
    await Promise.all([...this.#rounds.values()].map(({ done }) => done));
  }

  #wake(sessionId: string): void {
    const { messages, closing, log } = this.#services;
    const running = this.#rounds.get(sessionId);
    if (running) return void (running.isStale = true);
    clearTimeout(this.#timers.get(sessionId));
    this.#timers.delete(sessionId);
    if (closing.aborted || messages.openFor(sessionId).length === 0) {
      for (const known of [this.#silences, this.#reasonsOnScreen]) known.delete(sessionId);
      return;
    }

    const done = this.#serve(sessionId)
      .catch((err) => {
        log.warn({ err, session: sessionId }, 'could not deliver a message yet');
        return RETRY_MS;
      })
      .then((againInMs) => {
        const isStale = this.#rounds.get(sessionId)?.isStale;
        this.#rounds.delete(sessionId);
        if (isStale && againInMs !== RETRY_MS) this.#wake(sessionId);
        else if (againInMs !== undefined)
          this.#timers.set(
            sessionId,
            setTimeout(() => this.#wake(sessionId), againInMs),
          );
      });
    this.#rounds.set(sessionId, { isStale: false, done });
  }

  /** Takes the next step for a session. Resolves to the time after which to look again, if no signal will say. */
  async #serve(sessionId: string): Promise<number | undefined> {
    const { messages, registry, statuses } = this.#services;
    // A start or restart that is under way is waited for.
    const monitor = await this.#lifecycle
      .exclusively(sessionId, () => this.#lifecycle.monitor(sessionId))
      .catch(() => undefined);
    // A receipt or a reply may be among what waits to be stored.
    if (!statuses.backlog.flush()) return RETRY_MS;
    const session = registry.session(sessionId);
    if (!monitor) {
      const isComing = session?.queued ?? session?.cutOff?.lost ?? session?.launch;
      const cause = session ? (statuses.get(sessionId)?.failure?.message ?? 'it stopped') : 'it was removed';
      for (const { id, awaited } of messages.openFor(sessionId)) {
        if (session && (!awaited || (isComing && statuses.get(sessionId)?.state !== 'failed'))) continue;
        this.#end(
          id,
          'failed',
          'DELIVERY_FAILED',
          `The session is not running (${cause}). Nothing was sent.`,
        );
      }
      return undefined;
    }

    const [message, next] = messages.openFor(sessionId);
    const status = statuses.get(sessionId);
    if (!message || !status) return undefined;
    if (message.guestPid && message.guestPid !== monitor.launch.guest?.pid) {
      // Typed now, it would run as a shell command.
      const isUnsent = message.state === 'queued';
      const cause = `The agent has left its shell. ${isUnsent ? 'Nothing was sent.' : 'It did not reply.'}`;
      this.#end(
        message.id,
        isUnsent ? 'failed' : 'unanswered',
        isUnsent ? 'DELIVERY_FAILED' : 'NO_REPLY',
        cause,
      );
      return undefined;
    }
    if (message.state === 'queued') return this.#offer(monitor, message);
    if (message.state === 'submitting' && !message.submission?.isArgument) {
      return void (await new Submission(this.#services, monitor, message.id).settle());
    }
    if (status.phase !== 'idle') return undefined;

    // It is idle, and owes a receipt or a reply. Without hooks it may only be slow, so a sender that waits is left to.
    const silentMs = this.#silentFor(message, status);
    const isSure = status.hasHooks && message.state === 'delivered';
    if (!isSure) monitor.expectTurn(messages.text(message.id));
    if (!isSure && message.awaited === 'reply' && (message.deadline ?? 0) > Date.now() && !next)
      return SILENCE_MS.without;
    const left = (isSure ? SILENCE_MS.withHooks : SILENCE_MS.without) - silentMs;
    if (left > 0) return left;
    // On a busy machine the turn's end may still be on its way, or the agent only between two steps of it.
    const { reading } = await viewPrompt(monitor);
    await monitor.caughtUp();
    if (reading?.phase === 'busy' || statuses.get(sessionId) !== status) return LOOK_AGAIN_MS;
    if (message.state === 'delivered') {
      this.#end(
        message.id,
        'unanswered',
        'NO_REPLY',
        'The message was submitted, but its turn ended without a reply, as after Esc or a denial.',
      );
    } else {
      this.#end(
        message.id,
        'unconfirmed',
        'UNCONFIRMED',
        'The task was passed to the agent, but nothing shows that it took it.',
      );
    }
    return undefined;
  }

  /** Not by the wall clock, whose every jump would end a message as unanswered. */
  #silentFor({ id, sessionId }: StoredMessage, { idleSince }: Status): number {
    const [of, known] = [`${id} ${idleSince}`, this.#silences.get(sessionId)];
    if (known?.of === of) return performance.now() - known.since;
    this.#silences.set(sessionId, { of, since: performance.now() });
    return 0;
  }

  async #offer(monitor: Monitor, message: StoredMessage): Promise<number | undefined> {
    const { statuses, messages, registry } = this.#services;
    const { sessionId, adapter, keyboard } = monitor;
    const isReady = (): boolean =>
      statuses.get(sessionId)?.phase === 'idle' &&
      messages.openFor(sessionId)[0] === message &&
      !registry.session(sessionId)?.restartDue;
    if (this.expire(message) || !isReady()) return undefined;

    const view = await viewPrompt(monitor);
    await monitor.caughtUp();
    if (this.expire(message) || !isReady()) return undefined;
    // Its reply to the user could otherwise be taken for the reply to this message.
    if (monitor.typist.typed.mayBeStartingTurn) return LOOK_AGAIN_MS;
    const isTyping = keyboard.idleForMs < TYPING_QUIET_MS;
    const isElsewhere = adapter.readScreen && view.reading?.phase !== 'idle';
    const hasDraft = view.reading?.draft === undefined ? !!monitor.typist.typed.draft.trim() : view.hasDraft;
    if (isTyping || isElsewhere || hasDraft) {
      const question = view.reading?.question?.summary;
      const reason =
        isTyping || hasDraft ? 'the user has a draft at its prompt' : 'its screen does not show its prompt';
      this.#reasonsOnScreen.set(sessionId, question ? `it shows a dialog: ${question}` : reason);
      // Just after a turn, the screen is only a frame behind.
      return ageOf(statuses.get(sessionId)?.idleSince ?? 0) < LOOK_AGAIN_MS ? 15 : LOOK_AGAIN_MS;
    }
    this.#reasonsOnScreen.delete(sessionId);
    if (message.kind !== 'notice' || mergeNotices(this.#services, message)) {
      await new Submission(this.#services, monitor, message.id).begin(view);
    }
    return undefined;
  }

  /** Fails a queued message whose time is up, so that it is never typed after its sender was told. */
  expire(message: StoredMessage): boolean {
    if (message.state !== 'queued' || (message.deadline ?? Infinity) > Date.now()) return false;
    const reason = this.heldBy(message) ?? 'the time was too short';
    this.#end(
      message.id,
      'failed',
      'TIMEOUT',
      `The session did not take the message in time, as ${reason}. Nothing was sent.`,
    );
    return true;
  }

  #end(id: string, state: StoredMessage['state'], code: ErrorData['code'], message: string): void {
    this.#services.messages.update(id, { state, error: { code, message } });
  }
}
