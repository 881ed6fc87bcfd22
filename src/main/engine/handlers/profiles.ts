import type { Profiles } from '../profiles.ts';
import type { Handlers, Named } from './handler.ts';

export function profileHandlers(profiles: Profiles): Handlers<Named<'profile'>> {
  return {
    'profile.list': async () => {
      await profiles.recovered();
      return profiles.list();
    },
    'profile.create': ({ name }) => profiles.create(name),
    'profile.delete': async ({ name }) => ({ keptAs: await profiles.delete(name) }),
    'profile.setDefault': ({ name }) => profiles.setDefault(name),
  };
}
