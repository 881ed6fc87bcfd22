import { Glance } from '../../overview/glance.ts';
import type { EngineParts, Handlers, Named } from './handler.ts';

export function overviewHandlers(parts: EngineParts): Handlers<Named<'overview'>> {
  const glances = new Map<string, Glance>();
  return {
    'overview.follow': ({ viewer, sessionIds }) => {
      const glance = glances.get(viewer) ?? new Glance(parts, () => glances.delete(viewer));
      glances.set(viewer, glance);
      return glance.follow(sessionIds);
    },
  };
}
