import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { realpath } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { parse, quote } from 'shell-quote';
import which from 'which';
import { MusterError } from '../../../shared/errors.ts';
import { isWithinFolder } from '../../../shared/worktree.ts';
import type { Environment } from '../../system/environment.ts';

/** Editors with a window of their own, and what comes before `file:line`. */
const GRAPHICAL = new Map([
  ['code', ['--goto']],
  ['cursor', ['--goto']],
  ['windsurf', ['--goto']],
  ['codium', ['--goto']],
  ['zed', []],
  ['subl', []],
]);
const TAKES_LINE = /^(n?vim?|nano|emacs(client)?|micro|hx|kak)$/;

/** The system's opener is never used: it would run a file that an agent made executable. */
export async function openInEditor(
  root: string,
  path: string,
  line: number,
  env: Environment,
): Promise<{ command?: string }> {
  const file = await realpath(join(root, path)).catch(() => undefined);
  if (!file) throw new MusterError('NOT_FOUND', `${path} no longer exists.`);
  if (!isWithinFolder(file, root))
    throw new MusterError('NOT_ALLOWED', `${path} is a link to ${file}, outside the repository.`);

  const chosen = parse(env.VISUAL || env.EDITOR || '').filter((word) => typeof word === 'string');
  const name = basename(chosen[0] ?? '');
  if (name && !GRAPHICAL.has(name))
    return { command: quote([...chosen, ...(TAKES_LINE.test(name) ? [`+${line}`] : []), file]) };
  for (const editor of chosen[0] ? [chosen[0]] : GRAPHICAL.keys()) {
    const program = await which(editor, { path: env.PATH, nothrow: true });
    if (!program) continue;
    const args = [...(GRAPHICAL.get(basename(editor)) ?? []), `${file}:${line}`];
    const child = spawn(program, args, { cwd: root, env, detached: true, stdio: 'ignore' });
    child.unref();
    await once(child, 'spawn');
    return {};
  }
  throw new MusterError('NOT_INSTALLED', 'No editor was found. Set VISUAL or EDITOR in your shell profile.');
}
