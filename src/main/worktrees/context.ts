import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { MusterError } from '../../shared/errors.ts';
import { Git } from '../git/git.ts';
import { type Repository, repositoryOf } from '../git/repository.ts';
import type { WorktreeRecord } from '../registry/records.ts';
import type { Lifecycle } from '../sessions/lifecycle.ts';
import type { Services } from '../sessions/services.ts';
import { Serial } from '../system/serial.ts';

export type Parts = Services & { lifecycle: Lifecycle; everyProfile(): Services[] };

const MAX_LISTED = 10;
const turns = new Serial();

/** Changes to one repository's worktrees and branches take turns. Take this before a session's own turn. */
export const inTurn = <Result>(repo: string, job: () => Promise<Result>): Promise<Result> =>
  turns.run(repo, job);

export async function gitIn({ environment }: Services, folder: string): Promise<Git> {
  return new Git(folder, await environment.get());
}

export async function requireRepository(git: Git): Promise<Repository> {
  const repository = await repositoryOf(git);
  if (repository) return repository;
  throw new MusterError(
    'INVALID_INPUT',
    `${git.folder} is not in a git repository. Choose one, or run "git init" there.`,
  );
}

export const refusal = (message: string): MusterError => new MusterError('INVALID_OPERATION', message);

/** Indented lines for a message. */
export function listed(items: string[]): string {
  const more = items.length > MAX_LISTED ? [`and ${items.length - MAX_LISTED} more`] : [];
  return [...items.slice(0, MAX_LISTED), ...more].map((item) => `\n  ${item}`).join('');
}

// A mark in the worktree's git folder tells it from one that someone later made in the same place.
const markIn = (gitDir: string): string => join(gitDir, 'muster-id');

export function mark(gitDir: string, { id }: WorktreeRecord): void {
  writeFileSync(markIn(gitDir), id);
}

export function isMarked(gitDir: string, { id }: WorktreeRecord): boolean {
  try {
    return readFileSync(markIn(gitDir), 'utf8') === id;
  } catch {
    return false;
  }
}
