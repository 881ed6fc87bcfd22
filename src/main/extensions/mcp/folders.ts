import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { HomePaths } from '../../../client/home.ts';
import type { Services } from '../../sessions/services.ts';

/** Holds the scripts that start a session's servers, secrets included. */
export const sessionLaunchers = (paths: HomePaths, sessionId: string): string =>
  join(paths.runtime, 'mcp', sessionId);

export function deleteLaunchers({ paths, log }: Services, sessionId: string): void {
  try {
    rmSync(sessionLaunchers(paths, sessionId), { recursive: true, force: true });
  } catch (err) {
    log.warn({ err, session: sessionId }, 'could not delete the scripts of its MCP servers');
  }
}
