// Refs under refs/muster/, which keep commits that no branch has.
import { existsSync } from 'node:fs';
import { copyFile, link, mkdir, readdir, rm } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import type { Git } from './git.ts';

const PREFIX = 'refs/muster/';

/** Git LFS's own folder, and the one beside its objects where those of a kept ref are linked. */
async function lfsFolders(git: Git, ref: string): Promise<{ objects: string; kept: string }> {
  const [commonDir, storage = 'lfs'] = await Promise.all([
    git.run(['rev-parse', '--path-format=absolute', '--git-common-dir']),
    git.ask(['config', '--get', 'lfs.storage']),
  ]);
  const root = resolve(commonDir, storage);
  return { objects: join(root, 'objects'), kept: join(root, ref.slice('refs/'.length)) };
}

const objectPath = (objects: string, id: string): string => join(objects, id.slice(0, 2), id.slice(2, 4), id);

async function share(from: string, to: string): Promise<void> {
  if (existsSync(to) || !existsSync(from)) return;
  await mkdir(dirname(to), { recursive: true });
  await link(from, to).catch(() => copyFile(from, to));
}

/**
 * Keeps a commit under a ref. `git lfs prune` does not look at such refs, so the large files of the commits that no
 * branch has, other than `doomedBranch`, are linked where it does not look either.
 */
export async function keepRef(git: Git, ref: string, commit: string, doomedBranch?: string): Promise<void> {
  await git.run(['update-ref', ref, commit]);
  const { objects, kept } = await lfsFolders(git, ref);
  if (!existsSync(objects)) return;
  const plainly = ['--no-color', '--no-ext-diff', '--no-textconv', '--no-show-signature', '--text'];
  const pointers = ['--format=', '--patch', '--root', '--diff-merges=first-parent', '-G^oid sha256:'];
  const others = ['--not', ...(doomedBranch ? [`--exclude=${doomedBranch}`] : []), '--branches'];
  const patches = await git.run(['log', ...plainly, ...pointers, commit, ...others, '--']);
  for (const [, id = ''] of patches.matchAll(/^\+oid sha256:([\da-f]{64})$/gm))
    await share(objectPath(objects, id), join(kept, id));
}

/** Call before a kept commit's files are checked out. */
export async function reviveLargeFiles(git: Git, ref: string): Promise<void> {
  const { objects, kept } = await lfsFolders(git, ref);
  for (const id of await readdir(kept).catch(() => [])) await share(join(kept, id), objectPath(objects, id));
}

export async function dropRef(git: Git, ref: string): Promise<void> {
  await git.run(['update-ref', '-d', ref]);
  await rm((await lfsFolders(git, ref)).kept, { recursive: true, force: true });
}

export async function keptRefs(git: Git): Promise<{ ref: string; keptAt: number; subject: string }[]> {
  const lines = await git.run([
    'for-each-ref',
    '--format=%(refname) %(committerdate:unix) %(subject)',
    PREFIX,
  ]);
  return [...lines.matchAll(/^(\S+) (\d+) (.*)$/gm)].map(([, ref = '', seconds, subject = '']) => ({
    ref,
    keptAt: Number(seconds) * 1000,
    subject,
  }));
}
