import type { Conflict, WorktreeConflict } from '../../../shared/changes.ts';
import { messageOf } from '../../../shared/errors.ts';
import { Paced } from '../../../shared/paced.ts';
import { type Worktree, worktreeAt } from '../../../shared/worktree.ts';
import { Git } from '../../git/git.ts';
import { commitOf, repositoryOf } from '../../git/repository.ts';
import type { Services } from '../../sessions/services.ts';
import { Serial } from '../../system/serial.ts';
import { usualBase } from '../changes/changed-files.ts';
import { CheckoutWatch } from '../changes/checkout-watch.ts';
import type { SessionMarks } from '../../sessions/session-marks.ts';
import { type Blip, blipOf, conflictsBetween, readWork } from './blip.ts';

export const SWEEP_DELAY_MS = 500;

interface Target {
  worktree: Worktree;
  git: Git;
  watch?: CheckoutWatch;
  isStale: boolean;
  base?: string;
  blip?: Blip;
}

export interface Sweep {
  conflicts: WorktreeConflict[];
  /** Why a worktree or a pair could not be checked. */
  unchecked: string[];
}

const nameOf = ({ blip, worktree }: Target): string => blip?.work.branch ?? worktree.path;

/** A worktree's side of each conflict that it is in. */
export function conflictsOf(worktreeId: string | undefined, all: WorktreeConflict[]): Conflict[] {
  return all
    .filter((pair) => worktreeId && [pair.worktreeId, pair.otherWorktreeId].includes(worktreeId))
    .map(({ isBase, files, ...pair }) => ({
      with: pair.worktreeId === worktreeId ? pair.with : pair.branch,
      isBase,
      files,
    }));
}

/** Finds the live worktrees that would conflict with each other or with their base. */
export class Radar {
  readonly #services: Services;
  readonly #marks: SessionMarks;
  readonly #targets = new Map<string, Target>();
  readonly #pairs = new WeakMap<Blip, WeakMap<Blip, string[]>>();
  readonly #serial = new Serial();
  #paced: Paced | undefined;

  constructor(services: Services, marks: SessionMarks) {
    this.#services = services;
    this.#marks = marks;
  }

  /** From now on it follows the worktrees, and marks their sessions. Until then it only answers when asked. */
  start(): void {
    const { registry, statuses, closing, log } = this.#services;
    const sweep = (): Promise<unknown> =>
      this.#serial
        .run('', () => this.#sweep())
        .catch((err) => log.error({ err }, 'the conflict radar failed'));
    const paced = (this.#paced = new Paced(sweep, SWEEP_DELAY_MS));
    let known = '';
    const followSessions = (): void => {
      const now = JSON.stringify([...this.#live()]);
      if (now !== known) paced.request();
      known = now;
    };
    followSessions();
    registry.changed.add(followSessions);
    statuses.rested.add((sessionId) => {
      const target = this.#targets.get(this.#live().get(sessionId)?.id ?? '');
      if (target) this.#disturb(target, true);
    });
    closing.addEventListener('abort', () => {
      paced.cancel();
      for (const { watch } of this.#targets.values()) watch?.close();
    });
  }

  /** Reads every worktree anew. */
  look(): Promise<Sweep> {
    return this.#serial.run('', () => {
      for (const target of this.#targets.values()) target.isStale = true;
      return this.#sweep();
    });
  }

  /** The worktree of each session that is not archived. */
  #live(): Map<string, Worktree> {
    const { sessions, worktrees } = this.#services.registry.data;
    return new Map(
      sessions.flatMap(({ id, path, archivedAt }) => {
        const worktree = archivedAt === undefined && worktreeAt(worktrees, path);
        return worktree ? [[id, worktree]] : [];
      }),
    );
  }

  #disturb(target: Target, isStale: boolean): void {
    target.isStale ||= isStale;
    this.#paced?.request();
  }

  async #chooseTargets(): Promise<Target[]> {
    const live = new Map([...this.#live().values()].map((worktree) => [worktree.id, worktree]));
    for (const [id, { watch }] of this.#targets) {
      if (live.has(id)) continue;
      watch?.close();
      this.#targets.delete(id);
    }
    for (const [id, worktree] of live) {
      const git = new Git(worktree.path, await this.#services.environment.get());
      this.#targets.set(id, Object.assign(this.#targets.get(id) ?? { isStale: true }, { worktree, git }));
    }
    return [...this.#targets.values()];
  }

  async #refresh(target: Target, baseCommits: Map<string, string | undefined>): Promise<void> {
    const { git, worktree, blip } = target;
    const repository = this.#paced && !target.watch && (await repositoryOf(git));
    if (repository && !this.#services.closing.aborted) {
      target.watch = new CheckoutWatch(git, repository, (what) => this.#disturb(target, what === 'files'));
      await target.watch.ready;
    }
    const { isStale } = target;
    target.isStale = false;
    const work = isStale ? await readWork(git, blip?.work) : blip?.work;
    if (!work) return;
    const base = (target.base = worktree.base ?? target.base ?? (await usualBase(git, work.branch)));
    const key = `${worktree.repo}\0${base}`;
    if (base && !baseCommits.has(key)) baseCommits.set(key, await commitOf(git, base));
    const baseCommit = baseCommits.get(key);
    if (work !== blip?.work || baseCommit !== blip.baseCommit)
      target.blip = await blipOf(git, work, baseCommit);
  }

  async #between(git: Git, a: Blip, b: Blip): Promise<string[]> {
    const known = this.#pairs.get(a) ?? new WeakMap<Blip, string[]>();
    const files = known.get(b) ?? (await conflictsBetween(git, a, b));
    this.#pairs.set(a, known.set(b, files));
    return files;
  }

  async #sweep(): Promise<Sweep> {
    const targets = await this.#chooseTargets();
    const baseCommits = new Map<string, string | undefined>();
    const unchecked = new Set<string>();
    const note = (error: unknown): string[] => (unchecked.add(messageOf(error)), []);
    for (const target of targets) {
      if (this.#services.closing.aborted) break;
      await this.#refresh(target, baseCommits).catch((error: unknown) => {
        note(error);
        target.blip = undefined;
      });
    }

    const conflicts: WorktreeConflict[] = [];
    for (const [index, target] of targets.entries()) {
      const { blip, base, worktree, git } = target;
      if (!blip) continue;
      const own = { worktreeId: worktree.id, branch: nameOf(target) };
      if (base) conflicts.push({ ...own, with: base, isBase: true, files: blip.baseConflicts });
      for (const other of targets.slice(index + 1)) {
        // One that is stacked on the other has been compared with it as its base.
        const isStacked = other.base === own.branch || base === nameOf(other);
        if (!other.blip || other.worktree.repo !== worktree.repo) continue;
        const files = (await this.#between(git, blip, other.blip).catch(note)).filter(
          (file) =>
            !isStacked || ![...blip.baseConflicts, ...(other.blip?.baseConflicts ?? [])].includes(file),
        );
        conflicts.push({
          ...own,
          with: nameOf(other),
          otherWorktreeId: other.worktree.id,
          isBase: false,
          files,
        });
      }
    }
    const found = conflicts.filter(({ files }) => files.length > 0);
    if (this.#paced) this.#mark(found);
    return { conflicts: found, unchecked: [...unchecked] };
  }

  #mark(found: WorktreeConflict[]): void {
    const live = this.#live();
    for (const { id } of this.#services.registry.data.sessions) {
      const conflicts = conflictsOf(live.get(id)?.id, found);
      this.#marks.set(id, { conflicts: conflicts.length > 0 ? conflicts : undefined });
    }
  }
}
