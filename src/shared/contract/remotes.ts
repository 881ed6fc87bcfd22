import { z } from 'zod';
import type { HostFacts, Remote } from '../remote.ts';
import { returns } from './operation.ts';

export const remoteName = z
  .string()
  .regex(/^[A-Za-z0-9][\w.-]{0,63}$/, 'must be up to 64 letters, digits, dots, dashes and underscores');

/** Nothing that ssh could take for an option, or that a shell would read in a ProxyCommand. */
export const sshDestination = z
  .string()
  .max(300, 'must be at most 300 characters')
  .regex(
    /^(ssh:\/\/)?(\w[\w.+@-]*@)?[\w[:][\w.:[\]%-]*$/,
    'must be user@host, a name from your ssh config, or ssh://user@host:port',
  );

export const remoteProfile = z.string().regex(/^[\w.-]{0,100}$/, "must be a profile's name");

const named = z.object({ name: z.string().max(100) });

/** The hosts in config.toml, which all profiles share. All but the list are refused to an agent. */
export const remoteOperations = {
  'remote.list': returns<Remote[]>()(z.object({})),
  /** For a client that is about to run a command there as the user. */
  'remote.get': returns<Remote>()(named),
  /** Checks the host and saves it. If Muster has to be copied there, that takes `copy`, or it fails with NEEDS_CONSENT. */
  'remote.add': returns<Remote & HostFacts>()(
    z.object({
      name: remoteName,
      host: sshDestination,
      profile: remoteProfile.optional(),
      copy: z.boolean().default(false),
    }),
  ),
  /** Copies this version there. Its sessions run on. */
  'remote.update': returns<Remote & HostFacts>()(named),
  /** Has a link that is down try again now. */
  'remote.retry': returns<Remote>()(named),
  /** Forgets the host, and changes nothing on it. */
  'remote.remove': returns<Remote>()(named),
};
