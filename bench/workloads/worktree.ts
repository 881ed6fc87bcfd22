import { execFile } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { Subjects } from '../rig/bench.ts';
import { median, repeat, type Row } from '../rig/report.ts';

const FILES = 50_000;
const FILES_PER_FOLDER = 100;

/** From the request to a program's first output in a new worktree. Its runs alternate with git's and tmux's own. */
export async function worktree({ muster, tmux }: Subjects): Promise<Row[]> {
  const { sandbox } = muster;
  const git = (cwd: string, ...args: string[]): Promise<unknown> =>
    promisify(execFile)('git', ['-c', 'gc.auto=0', ...args], { cwd, env: sandbox.env });
  async function timed(job: () => Promise<void>): Promise<number> {
    const start = performance.now();
    await job();
    return performance.now() - start;
  }

  async function measure(
    path: string,
    name: string,
    count: number,
  ): Promise<Pick<Row, 'unit' | 'figure' | 'floor'>> {
    const runs = await repeat(count, async (run) => {
      const branch = `${name}${run}`;
      const floor = await timed(async () => {
        await git(path, 'worktree', 'add', '--quiet', `${path}-${branch}`);
        await tmux.start('echoes', branch);
      });
      return {
        floor,
        figure: await timed(() => muster.start('echoes', branch, { path, worktree: { branch } })),
      };
    });
    return {
      unit: 'ms',
      figure: median(runs.map((run) => run.figure)),
      floor: median(runs.map((run) => run.floor)),
    };
  }

  await muster.start('echoes', 'first');
  await tmux.start('echoes', 'first');
  const tiny = await measure(sandbox.project('tiny'), 'tiny', 7);
  const large = sandbox.project('large');
  for (let file = 0; file < FILES; file++) {
    const folder = join(large, `${Math.floor(file / FILES_PER_FOLDER)}`);
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `${file}.txt`), `${file % FILES_PER_FOLDER}\n`);
  }
  await git(large, 'add', '.');
  await git(large, 'commit', '--quiet', '-m', 'Add files');
  return [
    { name: 'New worktree session to its prompt', ...tiny, target: { times: 0.5, orca: 380 } },
    {
      name: 'New worktree session, 50,000 files',
      ...(await measure(large, 'large', 3)),
      target: { times: 1.2 },
    },
  ];
}
