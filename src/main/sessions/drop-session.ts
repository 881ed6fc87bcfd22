import { deleteLaunchers } from '../extensions/mcp/folders.ts';
import { deleteGauges } from './gauge-file.ts';
import { deleteKeptOutput } from './kept-output.ts';
import type { Lifecycle } from './lifecycle.ts';
import type { Services } from './services.ts';

export type Parts = Services & { lifecycle: Lifecycle };

/** Takes a stopped session out of the registry, and leaves what else is stored of it. */
export function unlistSession({ registry }: Parts, sessionId: string): void {
  registry.change({
    sessions: registry.data.sessions
      .filter(({ id }) => id !== sessionId)
      .map((other) => (other.parentId === sessionId ? { ...other, parentId: undefined } : other)),
  });
}

/** Deletes what is stored of a session outside the registry. */
export function forgetSession(parts: Parts, sessionId: string): Promise<void> {
  parts.lifecycle.forget(sessionId);
  parts.statuses.forget(sessionId);
  deleteLaunchers(parts, sessionId);
  deleteGauges(parts, sessionId);
  return deleteKeptOutput(parts, sessionId);
}

/** Removes a stopped session for good. What else is stored of it goes once that is on disk. */
export function dropSession(parts: Parts, sessionId: string): void {
  unlistSession(parts, sessionId);
  void parts.registry.saved().then(
    () => forgetSession(parts, sessionId),
    () => {},
  );
}
