import type { EngineControls } from './engine.ts';
import type { Handlers, Named } from './handler.ts';

export function profileHandlers({ profiles, showProfile }: EngineControls): Handlers<Named<'profile'>> {
  return {
    'profile.list': async () => {
      await profiles.recovered();
      return profiles.list();
    },
    'profile.create': ({ name }) => profiles.create(name),
    'profile.delete': async ({ name }) => ({ keptAs: await profiles.delete(name) }),
    'profile.show': ({ name }) => showProfile(name),
    'profile.setDefault': ({ name }) => profiles.setDefault(name),
  };
}
