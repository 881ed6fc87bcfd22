import { execFile } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { Subjects } from '../rig/bench.ts';
import { hasGit, type Product } from '../rig/product.ts';
import { type Figure, median, repeat, type Row, timed, withFloors } from '../rig/report.ts';

const FILES = 50_000;
const FILES_PER_FOLDER = 100;

/** From the form's button to a shell's prompt in a new worktree of a repository with one file. */
export async function* measureWorktree(
  product: Product,
  beforeRun = async (_repository: string, _branch: string) => {},
): AsyncIterable<Figure> {
  if (!hasGit(product)) return;
  const path = product.sandbox.project('tiny');
  await product.start('echoes', 'first', { path });
  await product.open();
  await product.show('first');
  const runs = await repeat(7, async (run) => {
    await beforeRun(path, `tiny${run}`);
    const took = await product.newWorktreeMs(path, `tiny${run}`);
    await product.settle();
    return took;
  });
  yield {
    name: 'New worktree session to its prompt',
    unit: 'ms',
    figure: median(runs),
    target: { times: 0.5, orca: 380 },
  };
}

/** Its runs alternate with git's and tmux's own. The large repository's are timed at the engine, with no window. */
export async function worktree({ muster, tmux }: Subjects): Promise<Row[]> {
  const { sandbox } = muster;
  const git = (cwd: string, ...args: string[]): Promise<unknown> =>
    promisify(execFile)('git', ['-c', 'gc.auto=0', ...args], { cwd, env: sandbox.env });
  const floors: number[] = [];
  async function measureFloor(path: string, branch: string): Promise<void> {
    const took = await timed(async () => {
      await git(path, 'worktree', 'add', '--quiet', `${path}-bare${floors.length}`);
      await tmux.start('echoes', branch);
    });
    floors.push(took);
  }

  await tmux.start('echoes', 'first');
  const tiny = await withFloors(measureWorktree(muster, measureFloor), () => median(floors.splice(0)));
  await muster.quit();

  const path = sandbox.project('large');
  for (let file = 0; file < FILES; file++) {
    const folder = join(path, `${Math.floor(file / FILES_PER_FOLDER)}`);
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `${file}.txt`), `${file % FILES_PER_FOLDER}\n`);
  }
  await git(path, 'add', '.');
  await git(path, 'commit', '--quiet', '-m', 'Add files');
  const runs = await repeat(3, async (run) => {
    const branch = `large${run}`;
    await measureFloor(path, branch);
    return timed(() => muster.start('echoes', branch, { path, worktree: { branch } }));
  });
  const name = 'New worktree session, 50,000 files';
  return [...tiny, { name, unit: 'ms', figure: median(runs), floor: median(floors), target: { times: 1.2 } }];
}
