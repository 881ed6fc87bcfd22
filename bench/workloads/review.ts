import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { SWEEP_DELAY_MS } from '../../src/main/worktrees/radar/radar.ts';
import { checkoutAt, numbered, repoWithSession, worktreeWithSession } from '../../test/changes/repo.ts';
import type { Subjects } from '../rig/bench.ts';
import { hasGit, type Product } from '../rig/product.ts';
import { KEY_GAP_MS, KEYS } from '../rig/programs.ts';
import { type Figure, median, percentile, repeat, type Row, timed } from '../rig/report.ts';

const ROUNDS = 5;
const EDIT_GAP_MS = 500;
const SETTLE_MS = 3000;
const CODE = 'export const value =';

const OPENING = { unit: 'ms', target: { times: 0.25, orca: 900 } } as const;

/** Opening the diff of a fresh edit of one line, in `~/repo`. */
export async function* measureDiff(product: Product): AsyncIterable<Figure> {
  if (!hasGit(product)) return;
  const repo = checkoutAt(product.sandbox, product.sandbox.project('repo'));
  const edit = (value: string): void =>
    repo.write({ 'a.ts': numbered(300, CODE).replace('= 9\n', `= ${value}\n`) });
  edit('9');
  repo.commit();
  await product.start('echoes', 'typing', { path: repo.path });
  await product.open();
  await product.show('typing');
  const [first = 0, ...later] = await repeat(ROUNDS + 1, async (round) => {
    edit(`now${round}`);
    const took = await product.openDiffMs('a.ts', `now${round}`);
    await product.settle();
    return took;
  });
  yield { ...OPENING, name: 'Open a diff, first', figure: first };
  yield { ...OPENING, name: 'Open a diff', figure: median(later) };
}

/** Opening the Changes panel, and typing beside it while it follows a huge diff. */
export async function diff({ muster }: Subjects): Promise<Row[]> {
  const opening = await Array.fromAsync(measureDiff(muster));
  const repo = checkoutAt(muster.sandbox, join(muster.sandbox.home, 'repo'));
  const floor = median(
    await repeat(ROUNDS, () => timed(async () => repo.sh('git status --porcelain; git diff'))),
  );

  const { page } = muster;
  const many = Array.from({ length: 2000 }, (_, n) => [`generated/${n % 20}/${n}.ts`, `${CODE} ${n};\n`]);
  repo.write({ ...Object.fromEntries(many), 'a.ts': numbered(50_000, CODE) });
  async function typingMs(): Promise<number> {
    const editing = setInterval(() => repo.replace('a.ts', '\n', '\n\n'), EDIT_GAP_MS);
    return percentile(
      await muster.probe('echoMs', KEYS, KEY_GAP_MS).finally(() => clearInterval(editing)),
      0.99,
    );
  }
  const closed = await typingMs();
  await page.getByRole('button', { name: 'Changes' }).click();
  await page.getByText('2,001 files').waitFor();
  await sleep(SETTLE_MS);
  return [
    ...opening.map((figure) => ({ ...figure, floor })),
    {
      name: 'Key to echo beside a huge, changing diff, p99',
      unit: 'ms',
      figure: await typingMs(),
      floor: closed,
      target: { times: 2 },
    },
  ];
}

/** From an edit to the warning on the row, less the radar's fixed pause. Every worktree changes the same file. */
export async function radar({ muster }: Subjects): Promise<Row[]> {
  const { sandbox } = muster;
  const text = numbered(200);
  const repo = await repoWithSession(sandbox, 'repo', { 'a.txt': text });
  const change = (line: number, to: string): { 'a.txt': string } => ({
    'a.txt': text.replace(`line ${line}\n`, `${to}\n`),
  });
  const addWorktree = async (n: number): Promise<typeof repo> => {
    const worktree = await worktreeWithSession(sandbox, repo, `work-${n}`);
    worktree.write(change(n * 5, `work ${n}`));
    return worktree;
  };
  const edited = await addWorktree(1);
  await addWorktree(2);
  const { page } = await muster.open();

  async function measure(): Promise<number> {
    await sandbox.call('conflict.list', {});
    const times = await repeat(ROUNDS + 1, async (round) => {
      await sleep(SETTLE_MS);
      const conflicts = round % 2 === 0;
      const shown = page.waitForFunction(
        (is) => !!document.querySelector('[aria-label^="Conflicts with"]') === is,
        conflicts,
      );
      const start = performance.now();
      edited.write(change(conflicts ? 10 : 5, `round ${round}`));
      await shown;
      return performance.now() - start - SWEEP_DELAY_MS;
    });
    return median(times);
  }
  const floor = await measure();
  await repeat(18, (index) => addWorktree(index + 3));
  return [
    {
      name: 'Conflict radar over 20 worktrees, after one edit',
      unit: 'ms',
      figure: await measure(),
      floor,
      target: { times: 10 },
    },
  ];
}
