import { existsSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Sandbox } from '../../test/rig/sandbox.ts';
import { writeCorpus } from './corpus.ts';
import { timed } from './report.ts';

/** Has an engine of that home bring its index up to date. It goes on where an earlier run stopped. */
async function index(sandbox: Sandbox, home: string, musterHome: string): Promise<void> {
  const options = { cwd: home, env: { HOME: home, MUSTER_HOME: musterHome } };
  const { code, stderr } = await sandbox.muster(['session', 'search', '', '--limit', '1'], options);
  await sandbox.muster(['shutdown'], options);
  if (code !== 0 || stderr.includes('Warning')) throw new Error(stderr);
}

/**
 * Gives the sandbox an index of that many megabytes of transcripts, and returns the home that holds them.
 * Both are kept for later runs where MUSTER_BENCH_CORPUS names a folder.
 */
export async function giveCorpus(sandbox: Sandbox, megabytes: number): Promise<string> {
  const folder = resolve(process.env.MUSTER_BENCH_CORPUS || sandbox.root, `${megabytes}-mb`);
  const [home, stamp, history] = [join(folder, 'home'), join(folder, 'written'), join(folder, 'history')];
  if (!existsSync(stamp)) {
    for (const stale of [home, history]) rmSync(stale, { recursive: true, force: true });
    writeFileSync(stamp, `${writeCorpus(home, megabytes)} conversations\n`);
  }
  const seconds = (await timed(() => index(sandbox, home, folder))) / 1000;
  const size = statSync(join(history, 'index.db')).size / 1e6;
  console.error(
    `  The index of ${megabytes} MB caught up in ${seconds.toFixed(1)} s, and has ${size.toFixed(0)} MB.`,
  );
  // An index keeps looking in the folders that it has once read.
  symlinkSync(history, join(sandbox.paths.root, 'history'));
  return home;
}
