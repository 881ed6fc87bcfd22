import { constants, existsSync } from 'node:fs';
import { cp, lstat, mkdir, realpath } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { isWithinFolder } from '../../shared/worktree.ts';
import { entriesOf, type Git } from '../git/git.ts';

const INCLUDE_FILE = '.worktreeinclude';
const CACHE_FOLDERS = new Set(['node_modules', '__pycache__', '.next', '.nuxt', '.turbo', '.parcel-cache']);
/** By these a Python environment and a cache, such as Cargo's `target`, declare themselves. */
const CACHE_MARKS = ['pyvenv.cfg', 'CACHEDIR.TAG'];

/** Whether an ignored folder holds only what a package manager or a compiler makes again. */
export const isRebuildable = (folder: string): boolean =>
  CACHE_FOLDERS.has(basename(folder)) || CACHE_MARKS.some((name) => existsSync(join(folder, name)));

/** Copies files and folders to the same place below another top. Sockets and pipes hold nothing, and are left out. */
export async function copyEntries(
  from: string,
  to: string,
  paths: string[],
  { overwrite = false } = {},
): Promise<void> {
  for (const path of paths) {
    const target = join(to, path);
    let parent = dirname(target);
    while (!existsSync(parent)) parent = dirname(parent);
    // A branch may have a link where the other checkout has a folder.
    if (!isWithinFolder(await realpath(parent), await realpath(to))) continue;
    await mkdir(dirname(target), { recursive: true });
    await cp(join(from, path), target, {
      recursive: true,
      force: overwrite,
      verbatimSymlinks: true,
      preserveTimestamps: true,
      mode: constants.COPYFILE_FICLONE,
      filter: (source) => lstat(source).then((stats) => !stats.isSocket() && !stats.isFIFO()),
    });
  }
}

/** Copies the ignored files that a checkout's `.worktreeinclude` names. */
export async function copyIncluded(source: Git, to: string): Promise<void> {
  if (!existsSync(join(source.folder, INCLUDE_FILE))) return;
  const named = await source.run([
    'ls-files',
    '-z',
    '--others',
    '--ignored',
    `--exclude-from=${INCLUDE_FILE}`,
  ]);
  // An entry that ends in a slash is another repository or worktree.
  const input = entriesOf(named)
    .flatMap((path) => (path.endsWith('/') ? [] : `./${path}\0`))
    .join('');
  const ignored = input && (await source.ask(['check-ignore', '-z', '--stdin'], { input }));
  await copyEntries(source.folder, to, entriesOf(ignored ?? ''));
}

export interface CheckoutStatus {
  changed: string[];
  /** An ignored folder is one entry. */
  ignored: string[];
}

/** No setting of the user's hides anything from this. A nested repository ends in a slash. */
export async function statusOf(git: Git): Promise<CheckoutStatus> {
  const flags = ['--no-renames', '--untracked-files=all', '--ignored=matching', '--ignore-submodules=dirty'];
  const entries = entriesOf(await git.run(['status', '--porcelain', '-z', ...flags]));
  const paths = (isIgnored: boolean): string[] =>
    entries.filter((entry) => entry.startsWith('!!') === isIgnored).map((entry) => entry.slice(3));
  return { changed: paths(false), ignored: paths(true) };
}
