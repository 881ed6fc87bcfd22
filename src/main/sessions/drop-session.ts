import { deleteKeptOutput } from './kept-output.ts';
import type { Lifecycle } from './lifecycle.ts';
import type { Services } from './services.ts';

/** Takes a stopped session out of the registry. What else is stored of it goes once that is on disk. */
export function dropSession(parts: Services & { lifecycle: Lifecycle }, sessionId: string): void {
  const { registry, lifecycle, statuses } = parts;
  registry.change({
    sessions: registry.data.sessions
      .filter(({ id }) => id !== sessionId)
      .map((other) => (other.parentId === sessionId ? { ...other, parentId: undefined } : other)),
  });
  void registry.saved().then(
    () => {
      lifecycle.forget(sessionId);
      statuses.forget(sessionId);
      return deleteKeptOutput(parts, sessionId);
    },
    () => {},
  );
}
