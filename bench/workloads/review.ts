import { setTimeout as sleep } from 'node:timers/promises';
import { SWEEP_DELAY_MS } from '../../src/main/worktrees/radar/radar.ts';
import { numbered, repoWithSession, worktreeWithSession } from '../../test/changes/repo.ts';
import type { Subjects } from '../rig/bench.ts';
import { median, percentile, repeat, type Row } from '../rig/report.ts';

const ROUNDS = 5;
const KEYS = 200;
const KEY_GAP_MS = 25;
const EDIT_GAP_MS = 500;
const SETTLE_MS = 3000;
const CODE = 'export const value =';

/** Runs in the page: from a click on the panel's button to the frame that shows a changed line. */
async function openPanelMs(word: string): Promise<number> {
  const start = performance.now();
  document.querySelector<HTMLElement>('button[aria-label=Changes]')!.click();
  while (!document.querySelector('.diff')?.textContent.includes(word))
    await new Promise(requestAnimationFrame);
  await new Promise((resolve) => setTimeout(resolve));
  return performance.now() - start;
}

/** Opening the Changes panel, and typing beside it while it follows a huge diff. */
export async function diff({ muster }: Subjects): Promise<Row[]> {
  const repo = await repoWithSession(muster.sandbox, 'repo', { 'a.ts': numbered(300, CODE) });
  await muster.start('echoes', 'typing', { path: repo.path });
  const { page } = await muster.open();
  await muster.show('typing');
  const edit = (round: number): void =>
    repo.write({ 'a.ts': numbered(300, CODE).replace('= 9\n', `= now${round}\n`) });
  edit(0);
  const floor = median(
    await repeat(ROUNDS, async () => {
      const start = performance.now();
      repo.sh('git status --porcelain; git diff');
      return performance.now() - start;
    }),
  );
  const [first = 0, ...later] = await repeat(ROUNDS + 1, async (round) => {
    edit(round);
    const took = await page.evaluate(openPanelMs, `now${round}`);
    await page.getByRole('button', { name: 'Close changes' }).click();
    await muster.settle();
    return took;
  });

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
  const opening = { unit: 'ms', floor, target: { times: 0.25, orca: 900 } } as const;
  return [
    { ...opening, name: 'Open a diff, first', figure: first },
    { ...opening, name: 'Open a diff', figure: median(later) },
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
