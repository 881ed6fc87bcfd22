import { MusterError } from '../../../shared/errors.ts';
import { worktreeAt } from '../../../shared/worktree.ts';
import { Git } from '../../git/git.ts';
import { type Repository, repositoryOf } from '../../git/repository.ts';
import { findSession } from '../../registry/find-session.ts';
import type { SessionRecord } from '../../registry/records.ts';
import type { Services } from '../../sessions/services.ts';

export interface Checkout {
  sessionId: string;
  /** At the checkout's top, wherever in it the session is. */
  git: Git;
  repository: Repository;
  /** Known for a worktree that Muster made. */
  base?: string;
}

export async function gitOf({ environment }: Services, { path }: SessionRecord): Promise<Git> {
  return new Git(path, await environment.get());
}

export async function findCheckout(services: Services, session: string): Promise<Checkout | undefined> {
  const record = findSession(services.registry, session);
  const git = await gitOf(services, record);
  const repository = await repositoryOf(git);
  if (!repository?.checkout) return undefined;
  const worktree = worktreeAt(services.registry.data.worktrees, record.path);
  const base = repository.isLinked ? worktree?.base : undefined;
  return { sessionId: record.id, git: git.at(repository.checkout), repository, base };
}

export async function checkoutOf(services: Services, session: string): Promise<Checkout> {
  const checkout = await findCheckout(services, session);
  if (checkout) return checkout;
  throw new MusterError('INVALID_OPERATION', 'The session is not in a git checkout.');
}
