import { existsSync, lstatSync, realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { MusterError } from '../../shared/errors.ts';
import { isWithinFolder } from '../../shared/worktree.ts';
import type { Config } from '../config/schema.ts';
import { addExcludes, literalPattern } from '../git/exclude.ts';
import type { Repository } from '../git/repository.ts';
import { expandHome } from '../system/files.ts';

export const DEFAULT_FOLDER = '.worktrees';
const MAX_NAME_CHARS = 60;

/** Resolves the links in a path whose end does not exist yet. */
const realPlace = (path: string): string =>
  existsSync(path) ? realpathSync(path) : join(realPlace(dirname(path)), basename(path));

function wantedPlace(
  { root, commonDir }: Repository,
  settings: Config['worktree'],
  values: { branch: string; sessionId: string; location?: string },
): string {
  const name = Array.from(values.branch.replaceAll('/', '-')).slice(0, MAX_NAME_CHARS).join('');
  const isBare = root === commonDir;
  // In the layout `project/.bare`, the project's folder stands for the repository.
  const home = isBare && basename(root).startsWith('.') ? dirname(root) : root;
  const repoName = basename(home).replace(/\.git$/, '');
  if (!values.location && settings.path_template) {
    const words: Record<string, string> = {
      'repo-name': repoName,
      'repo-root': home,
      branch: name,
      'session-id': values.sessionId.slice(0, 8),
    };
    const filled = settings.path_template.replace(/\{([\w-]+)\}/g, (whole, word: string) => {
      if (Object.hasOwn(words, word)) return words[word] ?? '';
      const known = Object.keys(words).map((key) => `{${key}}`);
      throw new MusterError('INVALID_INPUT', `path_template has ${whole}. It may have ${known.join(', ')}.`);
    });
    return resolve(home, expandHome(filled));
  }
  const location = values.location ?? settings.default_location;
  if (location === 'subdirectory' && home !== commonDir) return join(home, DEFAULT_FOLDER, name);
  if (location === 'subdirectory' || location === 'sibling')
    return join(dirname(home), `${repoName}-${name}`);
  const folder = expandHome(location);
  return isAbsolute(folder) ? join(folder, repoName, name) : resolve(home, folder, name);
}

export const placeFor = (...args: Parameters<typeof wantedPlace>): string => realPlace(wantedPlace(...args));

/** The path itself, or a numbered one beside it where something is in the way. */
export function freePlace(wanted: string, taken: string[]): string {
  const isFree = (path: string): boolean =>
    !taken.includes(path) && !lstatSync(path, { throwIfNoEntry: false });
  let path = wanted;
  for (let number = 2; !isFree(path); number++) path = `${wanted}-${number}`;
  return path;
}

/** Keeps a worktree inside the main checkout out of its `git status`, without touching a tracked file. */
export function hideFromStatus({ root, commonDir }: Repository, path: string): void {
  if (!isWithinFolder(path, root)) return;
  const inside = dirname(path) === join(root, DEFAULT_FOLDER) ? DEFAULT_FOLDER : relative(root, path);
  addExcludes(commonDir, [`${literalPattern(inside)}/`]);
}
