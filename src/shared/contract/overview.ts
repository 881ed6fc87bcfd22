import { z } from 'zod';
import { returns } from './operation.ts';

/** More cards than fit on any screen. */
const MAX_FOLLOWED = 500;

export const overviewOperations = {
  /**
   * The last lines of these sessions, by id: only those that this viewer has not been given yet. It waits for a change,
   * and a later call takes its place. Nothing is followed for a viewer that stops asking, or that names no session.
   */
  'overview.follow': returns<Record<string, string[]>>()(
    z.object({ viewer: z.string().max(100), sessionIds: z.array(z.string().max(100)).max(MAX_FOLLOWED) }),
  ),
};
