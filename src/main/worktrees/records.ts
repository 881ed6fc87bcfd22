import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { MusterError } from '../../shared/errors.ts';
import { isWithinFolder, type Worktree, worktreeAt, type WorktreeEntry } from '../../shared/worktree.ts';
import { findSession } from '../registry/find-session.ts';
import type { SessionRecord, WorktreeRecord } from '../registry/records.ts';
import type { Registry } from '../registry/registry.ts';
import { expandHome } from '../system/files.ts';
import type { Parts } from './context.ts';

export interface Target {
  session?: SessionRecord;
  worktree?: WorktreeRecord;
}

/** With links resolved, as git prints paths. */
export const realFolder = (path: string): string => (existsSync(path) ? realpathSync(path) : path);

/** The git folder that a linked worktree points to. */
export const gitDirOf = (path: string): string =>
  resolve(path, readFileSync(`${path}/.git`, 'utf8').slice('gitdir: '.length, -1));

export function worktreeView(record: WorktreeRecord): Worktree {
  const { id, repo, path, branch, base, createdFolder, createdBranch, ports, createdAt } = record;
  return { id, repo, path, branch, base, createdFolder, createdBranch, ports, createdAt };
}

/** With the branch that is checked out now, which an agent may have switched. No git is run, as each view asks. */
export function currentView(record: WorktreeRecord): Worktree {
  let branch: string | undefined;
  try {
    const head = readFileSync(`${gitDirOf(record.path)}/HEAD`, 'utf8');
    // A repository that keeps its refs in a table has `.invalid` there.
    branch = /^ref: refs\/heads\/([^.].*)/.exec(head)?.[1];
  } catch {
    // Its folder is gone, or is still being made.
  }
  return { ...worktreeView(record), branch: branch ?? record.branch };
}

/** In any profile. Archived ones count, and so does an agent that was started there by hand in a shell session. */
export function sessionsIn(parts: Parts, { path }: WorktreeRecord): SessionRecord[] {
  const sessions = parts.everyProfile().flatMap(({ registry }) => registry.data.sessions);
  // Thousands of sessions share a few folders, and resolving one asks the disk.
  const known = new Map<string, boolean>();
  function isInside(folder: string | undefined): boolean | undefined {
    if (!folder) return false;
    if (!known.has(folder)) known.set(folder, isWithinFolder(realFolder(folder), path));
    return known.get(folder);
  }
  return sessions.filter((session) => isInside(session.path) || isInside(session.launch?.guest?.cwd));
}

export function entryOf(parts: Parts, record: WorktreeRecord): WorktreeEntry {
  const sessions = sessionsIn(parts, record)
    .filter(({ id }) => parts.registry.session(id))
    .map(({ id, title }) => ({ id, title }));
  return { ...worktreeView(record), sessions, isMissing: !existsSync(record.path) };
}

/** Adds a record, or replaces the one for the same folder. */
export function putWorktree(registry: Registry, record: WorktreeRecord): WorktreeRecord {
  const others = registry.data.worktrees.filter(({ path }) => path !== record.path);
  registry.change({ worktrees: [...others, record] });
  return record;
}

/** Call as a session is added in this folder, so that one write holds both. */
export function settleWorktree(registry: Registry, folder: string): void {
  const worktree = worktreeAt(registry.data.worktrees, folder);
  if (worktree?.creating) putWorktree(registry, { ...worktree, creating: undefined });
}

export function dropWorktree(registry: Registry, { id }: WorktreeRecord): void {
  registry.change({ worktrees: registry.data.worktrees.filter((other) => other.id !== id) });
}

/** The worktrees that were made from a branch, now merged and gone, take the one it went into as their base. */
export function handOverBase(registry: Registry, { repo, branch }: WorktreeRecord, into: string): void {
  registry.change({
    worktrees: registry.data.worktrees.map((other) =>
      other.repo === repo && other.base === branch && other.branch !== into
        ? { ...other, base: into }
        : other,
    ),
  });
}

/** A session with its worktree, or else a worktree by id, branch or folder, with its session if it has just one. */
export function findTarget(parts: Parts, name: string): Target {
  const { registry } = parts;
  const { worktrees } = registry.data;
  try {
    const session = findSession(registry, name);
    return { session, worktree: worktreeAt(worktrees, realFolder(session.path)) };
  } catch (error) {
    if (!(error instanceof MusterError) || error.code !== 'NOT_FOUND') throw error;
  }
  const folder = /^[/~]/.test(name) ? realFolder(resolve(expandHome(name))) : undefined;
  const [worktree, ...more] = worktrees.filter(
    ({ id, branch, path }) => id === name || branch === name || path === folder,
  );
  if (!worktree)
    throw new MusterError(
      'NOT_FOUND',
      `No session or worktree matches "${name}". See "muster worktree list".`,
    );
  if (more.length > 0) {
    const listed = [worktree, ...more].map(({ id, path }) => `\n  ${id}  ${path}`).join('');
    throw new MusterError('AMBIGUOUS', `"${name}" matches ${more.length + 1} worktrees. Use an id:${listed}`);
  }
  const sessions = sessionsIn(parts, worktree);
  return { worktree, session: sessions.length === 1 ? registry.session(sessions[0]?.id ?? '') : undefined };
}

export function requireWorktree({ session, worktree }: Target): WorktreeRecord {
  if (worktree) return worktree;
  throw new MusterError(
    'INVALID_OPERATION',
    `"${session?.title}" is not in a worktree. "muster worktree list" shows the sessions that are.`,
  );
}
