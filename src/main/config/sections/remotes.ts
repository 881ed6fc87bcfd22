import { z } from 'zod';
import { remoteName, remoteProfile, sshDestination } from '../../../shared/contract/remotes.ts';
import type { Remote } from '../../../shared/remote.ts';

export const remotes = z
  .record(remoteName, z.object({ host: sshDestination, profile: remoteProfile.optional() }))
  .default({});

export function remotesOf(config: { remotes: z.output<typeof remotes> }): Remote[] {
  return Object.entries(config.remotes).map(([name, { host, profile }]) => ({
    name,
    host,
    profile: profile || undefined,
  }));
}
