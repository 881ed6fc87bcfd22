import { z } from 'zod';
import { type Account, DEFAULT_ACCOUNT } from '../account.ts';
import type { Session } from '../session.ts';
import { folder, nothing, session, title } from './fields.ts';
import { returns } from './operation.ts';

const name = z
  .string()
  .regex(/^\w[\w.@-]{0,59}$/, 'must be at most 60 letters, digits, "_", ".", "@" or "-"')
  .refine(
    (value) => value !== DEFAULT_ACCOUNT,
    `must not be "${DEFAULT_ACCOUNT}", which is the agent's own folder`,
  );

export const accountOperations = {
  'account.list': returns<Account[]>()(nothing),
  /** The folder is created, by default in Muster's home. */
  'account.add': returns<Account>()(z.object({ name, tool: title, folder: folder.optional() })),
  /** Its folder stays. Refused while a session uses it. */
  'account.remove': returns<Account[]>()(z.object({ name, tool: title.optional() })),
  /** Stops the session, copies its conversation, and resumes it if it was running. */
  'session.switchAccount': returns<{ session: Session; backups: string[] }>()(
    z.object({ session, account: title, restart: z.boolean().default(true) }),
  ),
};
