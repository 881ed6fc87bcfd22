import { MusterError } from '../../../shared/errors.ts';
import { entriesOf, type Git, gitFailure } from '../../git/git.ts';

/** The files that merging two commits would leave in conflict. No index or working tree takes part. */
export async function conflictingFiles(git: Git, ours: string, theirs: string): Promise<string[]> {
  const args = ['merge-tree', '--write-tree', '--name-only', '--no-messages', '-z', ours, theirs];
  const result = await git.attempt(args, { env: { LC_ALL: 'C' } });
  if (/usage: git merge-tree|unknown rev --write-tree/.test(result.stderr))
    throw new MusterError('NOT_INSTALLED', 'Finding conflicts needs git 2.38 or later. Update git.');
  if (/unrelated histories/.test(result.stderr)) return [];
  if (result.code > 1) throw gitFailure(git.folder, args, result);
  // The merged tree comes first. A file that is in a folder's way is named with its commit.
  const files = entriesOf(result.stdout.toString()).slice(1);
  return [...new Set(files.map((file) => file.replace(new RegExp(`~(${ours}|${theirs})$`), '')))];
}
