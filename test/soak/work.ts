import { spawnSync } from 'node:child_process';
import { appendFileSync, existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { SavedWork } from '../../src/shared/worktree.ts';
import type { Dice } from './dice.ts';
import type { World } from './world.ts';

// A user's work in worktrees: unique lines, which can be looked for wherever Muster may have put them.

const LINE = '^line-[0-9]+$';

function run({ machine }: World, cwd: string, ...[program, ...args]: string[]): string[] {
  const { stdout } = spawnSync(program!, args, { cwd, env: machine.sandbox.env, encoding: 'utf8' });
  return (stdout ?? '').split('\n').filter(Boolean);
}

export function ignoreSecrets(world: World): void {
  writeFileSync(join(world.repo, '.gitignore'), '*.secret\n');
  run(world, world.repo, 'sh', '-c', 'git add . && git commit -qm "Ignore secrets"');
}

function append(world: World, file: (line: string) => string): string | undefined {
  const line = world.model.name('line');
  try {
    appendFileSync(file(line), `${line}\n`);
  } catch {
    // The disk is full, or a removal that was cut short has taken the folder.
    return undefined;
  }
  world.note(`wrote ${line} to ${file(line)}`);
  world.model.work.add(line);
  return file(line);
}

/** Edits a tracked file, or adds an untracked or an ignored one. */
export function writeWork(world: World, dice: Dice, folder: string): void {
  const kind = dice.below(3);
  append(world, (line) => join(folder, ['README.md', `${line}.txt`, `${line}.secret`][kind]!));
}

export function commitWork(world: World, folder: string): void {
  // On a full disk it is the user's git that would be tested.
  const file = world.cause ? undefined : append(world, (line) => join(folder, `${line}.txt`));
  if (file) run(world, folder, 'sh', '-c', 'git add "$0" && git commit -qm Work "$0"', file);
}

function linesIn(world: World, refs: string[], folders: (string | undefined)[]): string[] {
  const there = folders.filter((folder) => folder !== undefined).filter((folder) => existsSync(folder));
  return [
    ...run(world, world.repo, 'git', 'grep', '-hE', LINE, ...refs, '--'),
    ...(there.length > 0 ? run(world, world.repo, 'grep', '-rhE', '--exclude-dir=.git', LINE, ...there) : []),
  ];
}

export function abortOpenMerge(world: World): void {
  if (world.mayHaveOpenMerge) run(world, world.repo, 'git', 'reset', '--quiet', '--merge');
  world.mayHaveOpenMerge = false;
}

/** What only this saved work holds, beside the main branch. */
export function workIn(world: World, { ref, folder }: SavedWork): string[] {
  const merged = new Set(linesIn(world, ['main'], []));
  return linesIn(world, [ref], [folder]).filter((line) => !merged.has(line));
}

/** The lines in the repository's folders and branches, and in what Muster lists as saved. */
export function workToBeFound(world: World, saved: SavedWork[]): Set<string> {
  const branches = run(world, world.repo, 'git', 'for-each-ref', '--format=%(refname)', 'refs/heads');
  const refs = run(world, world.repo, 'git', 'for-each-ref', '--format=%(refname)', 'refs/muster');
  const listed = refs.filter((ref) => saved.some((one) => one.ref === ref));
  return new Set(
    linesIn(world, [...branches, ...listed], [world.repo, ...saved.map(({ folder }) => folder)]),
  );
}
