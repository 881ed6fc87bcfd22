import type { Conductor } from '../../../shared/conductor.ts';
import { messageOf } from '../../../shared/errors.ts';
import type { Automations } from '../automations.ts';
import { eventFor, refOf } from './event.ts';
import type { Mail } from './mail.ts';

const RESTARTS = { most: 3, withinMs: 60 * 60_000, afterMs: 2000 };
const ORIGIN = 'reminder';

/** Keeps conductors running, and points them back to their notes when they may have forgotten. */
export class Upkeep {
  readonly #automations: Automations;
  readonly #mail: Mail;
  readonly #restarts = new Map<string, NodeJS.Timeout>();

  constructor(automations: Automations, mail: Mail) {
    this.#mail = mail;
    this.#automations = automations;
  }

  review(conductor: Conductor): void {
    const {
      launch,
      conversation,
      pastConversations = [],
    } = this.#automations.parts.registry.session(conductor.sessionId) ?? {};
    if (conductor.isPaused) return;
    if (!launch) return this.#restartIfCrashed(conductor);
    // Once for each start, and for each conversation that it leaves, as by /clear.
    const cause = conversation?.hasHistory ? 'You have been restarted' : 'This is a new conversation';
    this.#remind(conductor, `${launch.terminalId} ${pastConversations.length}`, cause);
  }

  afterCompaction(conductor: Conductor): void {
    this.#remind(conductor, `compacted-${Date.now()}`, 'Your conversation was compacted');
  }

  close(): void {
    for (const timer of this.#restarts.values()) clearTimeout(timer);
  }

  #remind(conductor: Conductor, id: string, cause: string): void {
    const { parts, timeline } = this.#automations;
    const isWaiting = parts.messages
      .openFor(conductor.sessionId)
      .some(({ state, preview }) => state === 'queued' && preview.startsWith(`[Muster ${ORIGIN}]`));
    const text =
      `${cause}. You are the conductor "${conductor.name}". Read INSTRUCTIONS.md, POLICY.md, HANDOFF.md, state.json, ` +
      'LEARNINGS.md and the end of task-log.md in your folder. Carry on with what is under way; if nothing is, end your turn.';
    const message = eventFor(conductor, { id, origin: ORIGIN, text });
    parts.messages.together(() => {
      if (!this.#mail.claim(message) || isWaiting) return;
      parts.messages.add(message);
      timeline.add(refOf(conductor), 'reminded', cause);
    });
  }

  #restartIfCrashed(conductor: Conductor): void {
    const { parts, timeline } = this.#automations;
    const { sessionId, session } = conductor;
    if (session.state !== 'failed' || session.archivedAt || this.#restarts.has(sessionId)) return;
    const recent = timeline
      .of(refOf(conductor))
      .filter(({ event, at }) => event === 'restarted' && at > Date.now() - RESTARTS.withinMs);
    if (recent.length >= RESTARTS.most) return;
    const restart = async (): Promise<void> => {
      const now = parts.registry.session(sessionId);
      if (!now || now.launch || now.conductor?.isPaused || parts.view(sessionId).state !== 'failed') return;
      timeline.add(refOf(conductor), 'restarted', session.failure?.message);
      await parts
        .callOnce()('session.start', { session: sessionId })
        .catch((error) => timeline.add(refOf(conductor), 'start_failed', messageOf(error)));
    };
    const timer = setTimeout(
      () => {
        this.#restarts.delete(sessionId);
        restart().catch((err) => parts.log.error({ err }, 'could not restart a conductor'));
      },
      RESTARTS.afterMs * (recent.length + 1),
    );
    this.#restarts.set(sessionId, timer);
  }
}
