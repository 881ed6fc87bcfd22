import { z } from 'zod';
import { nothing } from './fields.ts';
import { returns } from './operation.ts';

export interface SetupItem {
  kind: 'program' | 'agent' | 'command';
  label: string;
  isReady: boolean;
  /** What was found, or what goes without it. */
  detail: string;
  /** A command line that installs it. */
  install?: string;
}

export interface LinkedCommand {
  link: string;
  /** The shell's start-up file, if a line had to be added to it. */
  edited?: string;
}

export const setupOperations = {
  /** With `rescan`, the login shell is asked again for its PATH. */
  'setup.check': returns<SetupItem[]>()(z.object({ rescan: z.boolean().default(false) })),
  /** Puts `muster` on the user's PATH. Refused to an agent. */
  'setup.linkCommand': returns<LinkedCommand>()(nothing),
};
