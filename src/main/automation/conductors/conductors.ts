import type { Automation, Escalation } from '../../../shared/automation.ts';
import type { Conductor } from '../../../shared/conductor.ts';
import { AdvisedError } from '../../../shared/errors.ts';
import type { MessageKind } from '../../../shared/message.ts';
import type { SessionEvent } from '../../../shared/session.ts';
import { oneLine } from '../../agents/text.ts';
import { settingsOfConductor } from '../../config/sections/conductors.ts';
import { Alarm } from '../../inbox/alarm.ts';
import type { StoredMessage } from '../../messaging/message-store.ts';
import { type ConductorRecord, isLive, type SessionRecord } from '../../registry/records.ts';
import { canAskFirst } from '../../sessions/ask-first.ts';
import type { AutomationParts, Automations, Runner } from '../automations.ts';
import { automationOf } from './describe.ts';
import { type ConductorEvent, eventFor, refOf } from './event.ts';
import { Heartbeat, needLines } from './heartbeat.ts';
import { Mail } from './mail.ts';
import { Upkeep } from './upkeep.ts';

const RETRY_MS = 60_000;
/** The messages whose replies nobody has asked for. */
const AUTOMATIC = new Set<MessageKind | undefined>(['event', 'notice', 'note']);

/** A profile's conductors. Each is a session whose record says so, so the registry decides which exist. */
export class Conductors implements Runner {
  readonly automations: Automations;
  readonly heartbeat: Heartbeat;
  readonly mail: Mail;
  readonly #parts: AutomationParts;
  readonly #upkeep: Upkeep;
  readonly #alarm = new Alarm(() => this.#beatDue());
  #shown = '[]';

  constructor(automations: Automations) {
    const { database, messages, mailbox } = automations.parts;
    this.automations = automations;
    this.#parts = automations.parts;
    this.mail = new Mail(database, messages);
    this.heartbeat = new Heartbeat(automations);
    this.#upkeep = new Upkeep(automations, this.mail);
    automations.runners.set('conductor', this);
    // From the first moment, as recovery replays the turns that ended while no engine ran.
    mailbox.told.add((event, prompt) => this.#soon(() => this.#onEvent(event, prompt)));
  }

  start(): void {
    const { registry, statuses, config, closing } = this.#parts;
    registry.changed.add(() => this.#soon(() => this.#review()));
    const leave = config.changed.add(() => this.#soon(() => this.#review()));
    closing.addEventListener('abort', leave);
    statuses.changed.add((sessionId, observations) =>
      this.#soon(() => {
        this.heartbeat.closeMet();
        const conductor = this.ofSession(sessionId);
        if (!conductor) return;
        if (observations.some(({ fact }) => fact.kind === 'compacted'))
          this.#upkeep.afterCompaction(conductor);
        this.#review();
      }),
    );
    // A crash may have come between a resume and its release.
    for (const { sessionId, isPaused } of this.all()) if (!isPaused) this.mail.release(sessionId);
    this.#review();
  }

  all(): Conductor[] {
    return this.#parts.registry.data.sessions.flatMap((session) => this.#conductorOf(session) ?? []);
  }

  find(name: string): Conductor | undefined {
    return this.all().find((conductor) => conductor.name === name);
  }

  get(name: string): Conductor {
    const conductor = this.find(name);
    if (conductor) return conductor;
    throw new AdvisedError(
      'NOT_FOUND',
      `There is no conductor "${name}" in the profile ${this.#parts.profile}.`,
      {
        command: 'See "muster conductor list".',
      },
    );
  }

  ofSession(sessionId: string): Conductor | undefined {
    const session = this.#parts.registry.session(sessionId);
    return session && this.#conductorOf(session);
  }

  list(): Automation[] {
    return this.all().map((conductor) => automationOf(conductor, this.mail.waiting(conductor.sessionId)));
  }

  /**
   * Queues a message, once for each id, and returns its id in the mailbox. It is kept while the conductor is stopped
   * or paused. Throws if there is no such conductor, or its queue is full. It may be part of a larger transaction.
   */
  tell(name: string, event: ConductorEvent): string {
    const conductor = this.get(name);
    const message = eventFor(conductor, event);
    if (this.mail.add(message, conductor.isPaused))
      this.automations.timeline.add(refOf(conductor), 'told', oneLine(`${event.origin}: ${event.text}`));
    return message.id;
  }

  async change(
    name: string,
    changes: Partial<ConductorRecord>,
    event: string,
    detail?: string,
  ): Promise<void> {
    const { registry } = this.#parts;
    const { sessionId } = this.get(name);
    const before = registry.session(sessionId)?.conductor;
    registry.changeSession(sessionId, { conductor: { ...before, name, ...changes } });
    await registry.saved();
    this.automations.timeline.add(refOf({ name }), event, detail);
  }

  async pause(name: string): Promise<void> {
    if (!this.get(name).isPaused) await this.change(name, { isPaused: true }, 'paused');
  }

  async resume(name: string): Promise<void> {
    const { sessionId, isPaused } = this.get(name);
    const session = this.#parts.registry.session(sessionId);
    if (session && !isLive(session)) await this.#parts.callOnce()('session.start', { session: sessionId });
    if (isPaused) await this.change(name, { isPaused: undefined }, 'resumed');
    this.mail.release(sessionId);
  }

  async stop(name: string): Promise<void> {
    const { sessionId } = this.get(name);
    await this.#parts.callOnce()('session.stop', { session: sessionId });
    await this.change(name, { isPaused: undefined }, 'stopped');
    this.mail.release(sessionId);
  }

  /** The session in need may be unable to take a message, so the reply goes to the conductor, which can act on it. */
  onReply({ id, title, origin }: Escalation, text: string): void {
    const event = { id: `reply/${id}/${text}`, origin: `reply from the user to: ${title}`, text };
    this.tell(origin?.id ?? '', event);
  }

  close(): void {
    this.#alarm.set(undefined);
    this.#upkeep.close();
  }

  #conductorOf({ id, path, tool, conductor }: SessionRecord): Conductor | undefined {
    if (!conductor) return undefined;
    const config = this.#parts.config.current;
    const { name, description, hasHeartbeat = true, mayApprove = false, isPaused = false } = conductor;
    return {
      name,
      description,
      hasHeartbeat,
      mayApprove,
      isPaused,
      sessionId: id,
      folder: path,
      heartbeatMs: hasHeartbeat ? settingsOfConductor(config, name).heartbeatMs : 0,
      asksFirst: canAskFirst(config, tool),
      session: this.#parts.view(id),
    };
  }

  #beating(): Conductor[] {
    return this.all().filter(
      ({ heartbeatMs, isPaused, session }) =>
        heartbeatMs > 0 && !isPaused && session.hasStarted && session.state !== 'stopped',
    );
  }

  #beatDue(): void {
    this.#alarm.set(Date.now() + RETRY_MS);
    this.#soon(() => {
      for (const conductor of this.#beating())
        if (this.heartbeat.dueAt(conductor) <= Date.now()) this.heartbeat.beat(conductor);
      this.#review();
    });
  }

  #review(): void {
    for (const conductor of this.all()) this.#upkeep.review(conductor);
    const due = this.#beating().map((conductor) => this.heartbeat.dueAt(conductor));
    this.#alarm.set(due.length > 0 ? Math.min(...due) : undefined);
    const before = this.#shown;
    this.#shown = JSON.stringify(this.list());
    if (this.#shown !== before) this.automations.changed.emit();
  }

  #onEvent(
    { sessionId, kind }: SessionEvent,
    { prompt, toldParent }: { prompt?: StoredMessage; toldParent?: string },
  ): void {
    const { statuses, registry, view } = this.#parts;
    const parent = this.ofSession(toldParent ?? '');
    if (parent && registry.session(sessionId)) this.heartbeat.noteTold(parent, view(sessionId));

    const conductor = this.ofSession(sessionId);
    if (!conductor || kind !== 'finished' || !AUTOMATIC.has(prompt?.kind)) return;
    const needs = needLines(statuses.lastReply(sessionId)?.text ?? '');
    this.heartbeat.noteNeedLines(conductor, needs);
    // Otherwise every heartbeat would call the user.
    if (needs.length === 0) statuses.see(sessionId);
  }

  /** After the transaction or registry change that is under way, whose success must not depend on this. */
  #soon(work: () => void): void {
    queueMicrotask(() => {
      try {
        if (!this.#parts.closing.aborted) work();
      } catch (err) {
        this.#parts.log.error({ err }, 'could not look after a conductor');
      }
    });
  }
}
