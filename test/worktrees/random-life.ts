import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect } from 'vitest';
import { MusterError } from '../../src/shared/errors.ts';
import type { Sandbox } from '../rig/sandbox.ts';
import { inRepositories } from './helpers.ts';

const FILES = ['README.md', 'shared', 'own', '.env', 'trace.log'];
const REFUSALS = ['WORK_AT_RISK', 'CONFLICT'];
const WEIGHTS = {
  create: 2,
  edit: 5,
  stage: 1,
  commit: 3,
  detach: 1,
  'remove-session': 1,
  remove: 2,
  finish: 2,
  cleanup: 1,
  restore: 1,
};
const ACTIONS = Object.entries(WEIGHTS).flatMap(([action, weight]) => Array<string>(weight).fill(action));
const step = fc.record({
  action: fc.constantFrom(...ACTIONS),
  which: fc.nat(99),
  how: fc.nat(99),
  force: fc.boolean(),
});

/** Runs a seeded sequence, and checks after each deletion that every line ever written can still be had. */
export async function liveAtRandom(sandbox: Sandbox, seed: number, length: number) {
  const { call } = sandbox;
  const { sh, repo } = inRepositories(sandbox);
  const root = repo(`random-${seed}`);
  const written: string[] = [];
  const mine = async () => {
    const { worktrees, saved } = await call('worktree.list', {});
    return {
      worktrees: worktrees.filter(({ repo }) => repo === root),
      saved: saved.filter(({ repo }) => repo === root),
    };
  };
  const expectAllIn = (where: string, after: string) => {
    const found = new Set(sh(root, `${where} | grep -o 'line-[0-9]*$' || :`).split('\n'));
    expect(
      written.filter((line) => !found.has(line)),
      `seed ${seed}, after ${after}`,
    ).toEqual([]);
  };
  const onDisk = `grep -rh --exclude-dir=.git line- .`;
  const history = (refs: string) => `git log ${refs} -p -m --format=`;
  let deletions = 0;

  const steps = fc.sample(step, { seed, numRuns: length, unbiased: true });
  for (const [index, { action, which, how, force }] of steps.entries()) {
    const { worktrees, saved } = await mine();
    const worktree = worktrees[which % worktrees.length];
    const choose = <Item>(...items: Item[]) => items[how % items.length]!;
    if (action === 'create' || !worktree) {
      await call('session.add', { path: root, command: 'shell', worktree: { branch: `b${seed}-${index}` } });
    } else if (action === 'edit') {
      written.push(`line-${index}`);
      appendFileSync(join(worktree.path, choose(...FILES).replace('own', worktree.id)), `line-${index}\n`);
    } else if (action === 'stage') sh(worktree.path, 'git add -A');
    else if (action === 'commit') sh(worktree.path, 'commit Work || :');
    else if (action === 'detach') sh(worktree.path, 'git switch -q --detach');
    else if (action === 'remove-session') {
      for (const { id } of worktree.sessions) await call('session.remove', { session: id });
    } else {
      const target = worktree.id;
      const requests: Record<string, () => Promise<unknown>> = {
        remove: () =>
          call('worktree.remove', { target, force, branch: choose('keep', 'delete', 'delete-if-merged') }),
        finish: () => call('worktree.finish', { target, force, how: choose('merge', 'squash', 'no-merge') }),
        cleanup: () => call('worktree.cleanup', { apply: true }),
        restore: async () => saved.length > 0 && call('worktree.restore', { saved: choose(...saved).id }),
      };
      await requests[action]!().catch((error) => {
        if (!(
          error instanceof MusterError &&
          (REFUSALS.includes(error.code) || /detached HEAD/.test(error.message))
        ))
          throw error;
      });
      const now = await mine();
      deletions += Math.max(0, worktrees.length - now.worktrees.length);
      const folders = now.saved.flatMap(({ folder }) => folder ?? []).join(' ');
      expectAllIn(`{ ${onDisk} ${folders} || :; ${history('--all')}; }`, `step ${index}, ${action}`);
    }
  }

  // Without the reflog and the saved refs: restoring alone must be enough.
  sh(root, 'git reflog expire --expire=now --all; git gc -q --prune=now');
  for (const { id } of (await mine()).saved) await call('worktree.restore', { saved: id });
  expectAllIn(`{ ${onDisk} || :; ${history('--branches')}; }`, 'restoring everything');
  return { deletions, lines: written.length };
}
