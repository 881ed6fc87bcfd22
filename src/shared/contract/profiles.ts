import { z } from 'zod';
import { type Profile, PROFILE_NAME } from '../profile.ts';
import { nothing } from './fields.ts';
import { returns } from './operation.ts';

const name = z
  .string()
  .regex(
    PROFILE_NAME,
    'must be at most 40 letters, digits, "_", "." or "-", and begin with a letter or digit',
  );

/** These are about the whole home, whichever profile the request names. */
export const profileOperations = {
  'profile.list': returns<Profile[]>()(nothing),
  'profile.create': returns<void>()(z.object({ name })),
  /** Refused while it has live sessions. What it stored is moved to the folder `keptAs`. */
  'profile.delete': returns<{ keptAs: string }>()(z.object({ name })),
  /** Switches the app's window, tray and notifications to it. */
  'profile.show': returns<void>()(z.object({ name })),
  'profile.setDefault': returns<void>()(z.object({ name })),
};
