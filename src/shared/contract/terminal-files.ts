import { z } from 'zod';
import { MAX_LINKED_PATHS } from '../terminal-port.ts';
import { session, text } from './fields.ts';
import { returns } from './operation.ts';

const path = text.min(1).max(4096);
const position = z.int().min(1).max(1e9);

/** Files that a session's output names. */
export const terminalFileOperations = {
  /** For each path, the regular file that it means in that session, or null. */
  'terminal.findFiles': returns<(string | null)[]>()(
    z.object({ session, paths: z.array(path).max(MAX_LINKED_PATHS) }),
  ),
  /** Returns a command line when the user's editor needs a terminal. */
  'terminal.editFile': returns<{ command?: string }>()(
    z.object({ session, path, line: position.default(1), column: position.optional() }),
  ),
};
