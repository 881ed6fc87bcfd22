import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { HomePaths } from '../../client/home.ts';
import type { WorktreeRecord } from '../registry/records.ts';
import type { Services } from '../sessions/services.ts';
import type { Environment } from '../system/environment.ts';
import { installFile } from '../system/files.ts';
import runner from '../../../resources/run-setup.sh?raw';

// What a worktree adds to the start of a session.

/** A copy of the setup script as the user approved it. It exists until the script has run. */
export const pendingSetupOf = (paths: HomePaths, { id }: WorktreeRecord): string =>
  join(paths.runtime, `setup-${id}`);

export function worktreeVariables({ repo, path, ports }: WorktreeRecord): Environment {
  return {
    MUSTER_REPO_ROOT: repo,
    MUSTER_WORKTREE_PATH: path,
    AGENT_DECK_REPO_ROOT: repo,
    AGENT_DECK_WORKTREE_PATH: path,
    ...(ports && {
      PORT: `${ports.first}`,
      MUSTER_PORT: `${ports.first}`,
      MUSTER_PORT_LAST: `${ports.last}`,
    }),
  };
}

/** The words that go before a session's command while its worktree's setup script has yet to run. */
export function setupStep(
  { paths, config, registry }: Services,
  worktree: WorktreeRecord | undefined,
): { argv: string[]; pending: string } | undefined {
  if (!worktree?.setup) return undefined;
  const pending = pendingSetupOf(paths, worktree);
  if (!existsSync(pending) || registry.data.sessions.some(({ launch }) => launch?.setup === pending))
    return undefined;
  const { script, interpreter } = worktree.setup;
  const [program = '', argument = ''] = interpreter;
  const seconds = `${config.current.worktree.setup_timeout_seconds}`;
  const file = installFile(join(paths.runtime, 'run-setup.sh'), runner);
  return { pending, argv: ['/bin/sh', file, pending, script, program, argument, worktree.path, seconds] };
}
