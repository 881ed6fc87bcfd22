import type { DatabaseSync } from 'node:sqlite';
import {
  type Automation,
  AUTOMATION_KINDS,
  type AutomationKind,
  type AutomationRef,
  type Escalation,
  isRunning,
} from '../../shared/automation.ts';
import type { Call } from '../../shared/contract.ts';
import { MusterError } from '../../shared/errors.ts';
import type { Session } from '../../shared/session.ts';
import type { Inbox } from '../inbox/inbox.ts';
import type { Mailbox } from '../messaging/mailbox.ts';
import type { Lifecycle } from '../sessions/lifecycle.ts';
import type { Services } from '../sessions/services.ts';
import { Listeners } from '../system/listeners.ts';
import type { Escalations } from './escalations.ts';
import { Timeline } from './timeline.ts';

export interface AutomationParts extends Services {
  database: DatabaseSync;
  escalations: Escalations;
  inbox: Inbox;
  lifecycle: Lifecycle;
  mailbox: Mailbox;
  view(sessionId: string): Session;
  /** Runs an operation as the user. With the same `requestId`, what adds a session or a message does so once. */
  callOnce(requestId?: string): Call;
}

/** One kind of automation. */
export interface Runner {
  /** Called once the sessions' true states are known. */
  start(): void;
  list(): Automation[];
  pause(id: string): Promise<void> | void;
  resume(id: string): Promise<void> | void;
  stop(id: string): Promise<void> | void;
  /**
   * Takes the user's reply to one of its escalations, which otherwise goes to that one's session. The escalation is
   * closed afterwards, so it stays open if this throws, and a crash may bring the same reply again.
   */
  onReply?(escalation: Escalation, text: string): Promise<void> | void;
  /** The user has closed one of its escalations with no reply. */
  onDismiss?(escalation: Escalation): Promise<void> | void;
  /** The conductor that one of these works for, whose chat then gets its escalations. */
  conductorOf?(id: string): string | undefined;
  close?(): Promise<void> | void;
}

/** All that one profile does unattended. */
export class Automations {
  /** Fire it whenever `list` would give something else. A timeline entry does so by itself. */
  readonly changed = new Listeners();
  readonly parts: AutomationParts;
  readonly timeline: Timeline;
  readonly escalations: Escalations;
  readonly runners: Map<AutomationKind, Runner> = new Map();

  constructor(parts: AutomationParts) {
    this.parts = parts;
    this.timeline = new Timeline(parts.database, () => this.changed.emit());
    this.escalations = parts.escalations;
  }

  start(): void {
    for (const [kind, runner] of this.runners) {
      try {
        runner.start();
      } catch (err) {
        this.parts.log.error({ err, kind }, 'could not start an automation');
      }
    }
  }

  list(): Automation[] {
    return AUTOMATION_KINDS.flatMap((kind) => this.runners.get(kind)?.list() ?? []);
  }

  runnerOf({ kind, id }: AutomationRef): Runner {
    const runner = this.runners.get(kind);
    if (runner?.list().some((automation) => automation.id === id)) return runner;
    throw new MusterError('NOT_FOUND', `There is no ${kind} "${id}".`);
  }

  /** Drops the timeline and the escalations of one that is removed. */
  forget(ref: AutomationRef): void {
    this.escalations.closeAllOf(ref);
    this.timeline.forget(ref);
    this.changed.emit();
  }

  /** While this holds, an engine stays, with or without a window. */
  hasWork(): boolean {
    return this.list().some(isRunning);
  }

  async close(): Promise<void> {
    await Promise.allSettled([...this.runners.values()].map(async (runner) => runner.close?.()));
  }
}
