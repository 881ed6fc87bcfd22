import { z } from 'zod';
import { group, session } from './fields.ts';
import { returns } from './operation.ts';

const sessions = z.array(session).min(1, 'must not be empty').max(2000, 'must be at most 2000 at a time');

export interface Undoable {
  /** For `edit.undo`. It lasts an hour, and no longer than the engine. */
  undoId: string;
}

/** Moves and removals that can be taken back. */
export const editOperations = {
  /** Puts them, in this order, before the session `before` or last in the group. */
  'edit.moveSessions': returns<Undoable>()(z.object({ sessions, group, before: session.optional() })),
  /** Only those in `mayStop` are stopped for it. `refusals` say why others were left. */
  'edit.removeSessions': returns<Undoable & { removed: string[]; refusals: string[] }>()(
    z.object({ sessions, mayStop: z.array(session).default([]) }),
  ),
  'edit.moveGroup': returns<Undoable & { path: string }>()(
    z.object({ group, parent: group, position: z.int().min(0).optional() }),
  ),
  'edit.deleteGroup': returns<Undoable>()(z.object({ group, force: z.boolean().default(false) })),
  /** Takes back all of an edit or, if what it moved has changed since, none of it. */
  'edit.undo': returns<void>()(z.object({ undoId: z.string().max(100) })),
};
