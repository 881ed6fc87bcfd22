import { MusterError } from '../../../shared/errors.ts';
import { type Git, operand } from '../../git/git.ts';
import { branchRef, currentBranch } from '../../git/repository.ts';
import { readStatus } from './checkout-state.ts';

/** Long enough for a pre-push hook that runs tests. Nobody can answer a prompt for a password here. */
const PUSH_TIMEOUT_MS = 15 * 60_000;

/** Without paths, it stages or unstages everything. */
export async function stage(git: Git, asked: string[], staged: boolean): Promise<void> {
  const status = await readStatus(git);
  const flag = staged ? 'isUnstaged' : 'isStaged';
  const paths = asked.length === 0 ? ['.'] : asked.filter((path) => status.paths.get(path)?.[flag]);
  if (paths.length > 0) await git.run(staged ? ['add', '--all'] : ['reset', '--quiet'], { paths });
}

export async function commit(git: Git, message: string): Promise<void> {
  const paths = [...(await readStatus(git)).paths];
  if (paths.length === 0) throw new MusterError('INVALID_OPERATION', 'There is nothing to commit.');
  const conflicted = paths.find(([, { isConflicted }]) => isConflicted);
  if (conflicted)
    throw new MusterError('INVALID_OPERATION', `${conflicted[0]} has conflicts. Resolve and stage it first.`);
  const isChosen = paths.some(([, { isStaged }]) => isStaged);
  if (!isChosen) await stage(git, [], true);
  try {
    await git.run(['commit', '--quiet', '--cleanup=whitespace', '--file=-'], { input: message });
  } catch (error) {
    // Left staged, these would make the next commit pass over what is fixed meanwhile.
    if (!isChosen) await stage(git, [], false);
    throw error;
  }
}

/** Pushes the branch under its own name, whichever branch it tracks, and never by force. */
export async function push(git: Git): Promise<{ remote: string }> {
  const branch = await currentBranch(git);
  if (!branch) throw new MusterError('INVALID_OPERATION', 'HEAD is detached. Switch to a branch, then push.');
  const remotes = (await git.run(['remote'])).split('\n').filter(Boolean);
  const keys = [`branch.${branch}.pushRemote`, 'remote.pushDefault', `branch.${branch}.remote`];
  const configured = await Promise.all(keys.map((key) => git.ask(['config', '--get', key])));
  const remote = [...configured, 'origin', remotes.length === 1 ? remotes[0] : undefined].find(
    (name) => name && remotes.includes(name),
  );
  if (!remote)
    throw new MusterError(
      'INVALID_OPERATION',
      'There is no remote to push to. Add one with "git remote add origin URL".',
    );
  await git.run(['push', '--set-upstream', operand(remote), `${branchRef(branch)}:${branchRef(branch)}`], {
    signal: AbortSignal.timeout(PUSH_TIMEOUT_MS),
  });
  return { remote };
}
