import { stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { MusterError } from '../../../shared/errors.ts';
import { findSession } from '../../registry/find-session.ts';
import { foregroundOf } from '../../sessions/foreground.ts';
import { expandHome } from '../../system/files.ts';
import { processes } from '../../system/processes.ts';
import { editorEnvironment, launchEditor } from '../../worktrees/changes/editor.ts';
import type { EngineParts, Handlers, Named } from './handler.ts';

/** How git writes the two sides of a diff. */
const DIFF_SIDE = /^[ab]\//;

async function findFile(path: string, folders: string[]): Promise<string | null> {
  for (const name of new Set([expandHome(path), path.replace(DIFF_SIDE, '')])) {
    for (const file of new Set(folders.map((folder) => resolve(folder, name)))) {
      if ((await stat(file).catch(() => undefined))?.isFile()) return file;
    }
  }
  return null;
}

export function terminalFileHandlers(parts: EngineParts): Handlers<Named<'terminal'>> {
  const { registry, lifecycle } = parts;

  /** A shell may have moved on from the session's folder. */
  async function foldersOf(session: string): Promise<string[]> {
    const { id, path } = findSession(registry, session);
    const leader = await foregroundOf(lifecycle.monitor(id)?.pid);
    const current = leader && (await processes.folder(leader));
    return current ? [current, path] : [path];
  }

  return {
    'terminal.findFiles': async ({ session, paths }) => {
      const folders = await foldersOf(session);
      return Promise.all(paths.map((path) => findFile(path, folders)));
    },

    'terminal.editFile': async ({ session, path, line, column }) => {
      const file = await findFile(path, await foldersOf(session));
      if (!file) throw new MusterError('NOT_FOUND', `There is no file ${path}.`);
      return launchEditor({ file, line, column }, await editorEnvironment(parts));
    },
  };
}
