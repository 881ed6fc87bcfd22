import type { ChangedFile, ChangeScope, ChangeSet } from '../../../shared/changes.ts';
import { entriesOf, type Git, operand } from '../../git/git.ts';
import { branchRef } from '../../git/repository.ts';
import { emptyTree, type PathStatus, readCheckout } from './checkout-state.ts';

const SUBMODULE_MODE = '160000';
const USUAL_BASES = ['refs/heads/main', 'refs/heads/master', 'refs/remotes/origin/HEAD'];
const STATUSES: Record<string, ChangedFile['status']> = { A: 'added', D: 'deleted', R: 'renamed' };

/** What a checkout that Muster did not branch off is compared with. */
export async function usualBase(git: Git, branch: string | undefined): Promise<string | undefined> {
  const format = '--format=%(refname) %(if)%(symref)%(then)%(symref:short)%(else)%(refname:short)%(end)';
  const refs = (await git.run(['for-each-ref', format, ...USUAL_BASES]))
    .split('\n')
    .map((ref) => ref.split(' '));
  const isOnBase = USUAL_BASES.includes(branchRef(branch ?? ''));
  return refs.find(
    ([ref = '']) => USUAL_BASES.includes(ref) && !(isOnBase && ref.startsWith('refs/heads/')),
  )?.[1];
}

/** Undefined where the base is gone, or shares no history with it. */
export async function forkPoint(git: Git, base: string, head: string): Promise<string | undefined> {
  const { code, stdout } = await git.attempt(['merge-base', operand(base), head]);
  return code === 0 ? stdout.toString().trim() : undefined;
}

/** Git prints an entry for each file, and then a count for each, in the same order. */
async function diffTrees(git: Git, from: string, to: string): Promise<ChangedFile[]> {
  const args = ['diff-tree', '-r', '-z', '--raw', '--numstat', '--find-renames', from, to];
  const entries = entriesOf(await git.run(args)).reverse();
  const next = (): string => entries.pop() ?? '';
  const files: ChangedFile[] = [];
  while (entries.at(-1)?.startsWith(':')) {
    const [oldMode, newMode, oldId = '', newId = '', [letter = ''] = ''] = next().slice(1).split(' ');
    const status = STATUSES[letter] ?? 'modified';
    const blobs = { old: letter === 'A' ? undefined : oldId, new: letter === 'D' ? undefined : newId };
    files.push({
      oldPath: status === 'renamed' ? next() : undefined,
      path: next(),
      status,
      blobs,
      kind: [oldMode, newMode].includes(SUBMODULE_MODE) ? 'submodule' : 'text',
      modeChange: blobs.old && blobs.new && oldMode !== newMode ? `${oldMode} → ${newMode}` : undefined,
      added: 0,
      removed: 0,
    });
  }
  for (const file of files) {
    const [added, removed] = next().split('\t');
    if (file.oldPath) entries.length -= 2;
    if (added === '-') file.kind = 'binary';
    else Object.assign(file, { added: Number(added), removed: Number(removed) });
  }
  return files;
}

function withStatus(file: ChangedFile, paths: Map<string, PathStatus>): ChangedFile {
  const own = [file.path, file.oldPath ?? ''].flatMap((path) => paths.get(path) ?? []);
  if (own.length === 0) return file;
  const has = (flag: keyof PathStatus): boolean => own.some((status) => status[flag]);
  const isNew = has('isUntracked') && file.status === 'added';
  return {
    ...file,
    status: has('isConflicted') ? 'conflicted' : isNew ? 'untracked' : file.status,
    staging: !has('isStaged') ? 'unstaged' : has('isUnstaged') ? 'partly' : 'staged',
  };
}

export type Changes = Omit<ChangeSet, 'comments'> & { tree: string };

export async function readChanges(git: Git, scope: ChangeScope, ownBase?: string): Promise<Changes> {
  const { head, branch, unpushed, paths, tree } = await readCheckout(git);
  const base = ownBase ?? (await usualBase(git, branch));
  const fork = base && head ? await forkPoint(git, base, head) : undefined;
  const from = (scope === 'base' ? fork : undefined) ?? head ?? (await emptyTree(git));
  const files = from === tree ? [] : await diffTrees(git, from, tree);
  return {
    tree,
    branch,
    unpushed,
    base: fork && base,
    uncommitted: paths.size,
    staged: [...paths.values()].filter(({ isStaged }) => isStaged).length,
    files: files.map((file) => withStatus(file, paths)),
  };
}
