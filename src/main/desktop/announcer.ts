import { type LoggedEvent, needsUser, type Session } from '../../shared/session.ts';
import { type Notice, noticeFor } from './notice.ts';

/** The first event of a burst waits this long for others that happen with it. */
export const GATHER_MS = 150;
/** Events this soon after a notification join it, in one update at the end of that time. */
export const BURST_MS = 1500;
/** Each escalation gets a notification of its own, unless more than this many come at once. */
const MAX_SEPARATE = 3;

export interface AnnouncerPorts {
  /** Called only when its events can be shown at once, so that a crash cannot lose those held for a burst. */
  take(): Promise<LoggedEvent[]>;
  /** Shows a notification, and returns the function that closes it. */
  show(notice: Notice): () => void;
}

interface Shown {
  /** Those that still matter. */
  events: LoggedEvent[];
  close(): void;
}

/** An escalation outlasts whatever the session that it is about does next. */
const sessionOf = ({ sessionId, escalationId }: LoggedEvent): string | undefined =>
  escalationId ? undefined : sessionId;

function stillHolds({ kind }: LoggedEvent, session: Session | undefined): boolean {
  if (!session || !needsUser(session)) return false;
  // A program may well exit right after it says that it is done.
  return session.state === kind || (kind === 'finished' && session.state === 'stopped');
}

/** Decides when notifications appear, merge and close. */
export class Announcer {
  readonly #ports: AnnouncerPorts;
  readonly #shown = new Set<Shown>();
  #pending = false;
  #running = false;

  constructor(ports: AnnouncerPorts) {
    this.#ports = ports;
  }

  /** There may be new events to take. */
  async wake(): Promise<void> {
    this.#pending = true;
    if (this.#running) return;
    this.#running = true;
    try {
      await pause(GATHER_MS);
      for (let burst: Shown | undefined; this.#pending;) {
        this.#pending = false;
        const events = await this.#ports.take();
        if (events.length === 0) continue;
        const escalated = events.filter(({ escalationId }) => escalationId);
        if (escalated.length > MAX_SEPARATE) this.#show(escalated);
        else for (const event of escalated) this.#show([event]);
        const others = events.filter(({ escalationId }) => !escalationId);
        if (others.length > 0) burst = this.#announce(others, burst);
        await pause(BURST_MS);
      }
    } finally {
      this.#running = false;
    }
  }

  seen(sessionId: string): void {
    this.#drop((event) => sessionOf(event) === sessionId);
  }

  /** `session` is undefined once it is removed. */
  changed(sessionId: string, session: Session | undefined): void {
    this.#drop((event) => sessionOf(event) === sessionId && !stillHolds(event, session));
  }

  /** The sessions that have a notification. */
  sessionIds(): string[] {
    return [...this.#shown].flatMap(({ events }) => events.flatMap((event) => sessionOf(event) ?? []));
  }

  /** Closes the notifications of all other escalations. */
  keepEscalations(ids: string[]): void {
    this.#drop(({ escalationId }) => !!escalationId && !ids.includes(escalationId));
  }

  closeAll(): void {
    this.#drop(() => true);
  }

  #announce(fresh: LoggedEvent[], burst: Shown | undefined): Shown {
    const latest = new Map([...(burst?.events ?? []), ...fresh].map((event) => [event.sessionId, event]));
    this.#drop((event) => latest.has(sessionOf(event)));
    return this.#show([...latest.values()]);
  }

  #show(events: LoggedEvent[]): Shown {
    const shown = { events, close: this.#ports.show(noticeFor(events)) };
    this.#shown.add(shown);
    return shown;
  }

  #drop(isOver: (event: LoggedEvent) => boolean): void {
    for (const shown of this.#shown) {
      shown.events = shown.events.filter((event) => !isOver(event));
      if (shown.events.length > 0) continue;
      this.#shown.delete(shown);
      shown.close();
    }
  }
}

function pause(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
