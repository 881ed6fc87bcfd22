import { isDeepStrictEqual } from 'node:util';
import type { Session } from '../../shared/session.ts';
import { Listeners } from '../system/listeners.ts';

type Marks = Pick<Session, 'conflicts' | 'pullRequest' | 'resetsAt'>;

/** What is found out about each session, as from git and GitHub. It is found anew after a restart, and so is not stored. */
export class SessionMarks {
  readonly changed = new Listeners<[sessionId: string]>();
  readonly #marks = new Map<string, Marks>();

  get(sessionId: string): Marks {
    return (
      this.#marks.get(sessionId) ?? { conflicts: undefined, pullRequest: undefined, resetsAt: undefined }
    );
  }

  set(sessionId: string, change: Marks): void {
    const marks = { ...this.get(sessionId), ...change };
    if (isDeepStrictEqual(marks, this.get(sessionId))) return;
    this.#marks.set(sessionId, marks);
    this.changed.emit(sessionId);
  }
}
