import type { Lifecycle } from '../sessions/lifecycle.ts';
import type { Services } from '../sessions/services.ts';
import type { Environment } from '../system/environment.ts';
import type { forPublic } from './for-public.ts';
import { privateValues } from './private-values.ts';
import { runJob } from './run-job.ts';

/** Masks texts that may be published, knowing the secrets, folders and titles of these profiles' sessions. */
export async function maskForPublic(
  profiles: (Services & { lifecycle: Lifecycle })[],
  texts: string[],
  callerEnv?: Environment,
): ReturnType<typeof forPublic> {
  const sessions = profiles.flatMap(({ registry }) => registry.data.sessions);
  const worktrees = profiles.flatMap(({ registry }) => registry.data.worktrees);
  const values = await Promise.all(
    profiles.map((profile) => privateValues(profile, profile.registry.data.sessions, callerEnv)),
  );
  return runJob('forPublic', {
    texts,
    private: { homes: values[0]?.homes ?? [], variables: values.flatMap(({ variables }) => variables) },
    projects: [...sessions.map(({ path }) => path), ...worktrees.flatMap(({ repo, path }) => [repo, path])],
    titles: sessions.map(({ title }) => title),
  });
}
