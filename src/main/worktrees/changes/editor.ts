import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { realpath } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { parse, quote } from 'shell-quote';
import which from 'which';
import { onlyStreams } from '../../../client/descriptors.ts';
import { MusterError } from '../../../shared/errors.ts';
import { isWithinFolder } from '../../../shared/worktree.ts';
import type { Services } from '../../sessions/services.ts';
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
/** They would run a file that an agent made executable. macOS's `open` is safe once it is told which app to use. */
const SYSTEM_OPENER = /^(\S*\/)?((xdg-|gnome-|kde-|exo-)open\d?|gio|open(?!.* -[A-Za-z]*[abet]))( |$)/;

export interface Place {
  /** An absolute path. */
  file: string;
  line: number;
  column?: number | undefined;
}

/** Starts the user's editor, or returns its command line if it needs a terminal. */
export async function launchEditor(
  { file, line, column }: Place,
  env: Environment,
): Promise<{ command?: string }> {
  const named = [env.VISUAL, env.EDITOR].find((editor) => editor && !SYSTEM_OPENER.test(editor.trim()));
  const chosen = parse(named ?? '').filter((word) => typeof word === 'string');
  const name = basename(chosen[0] ?? '');
  if (name && !GRAPHICAL.has(name))
    return { command: quote([...chosen, ...jumpTo(name, line, column), file]) };
  for (const editor of chosen[0] ? [chosen[0]] : GRAPHICAL.keys()) {
    const program = await which(editor, { path: env.PATH, nothrow: true });
    if (!program) continue;
    const args = [...(GRAPHICAL.get(basename(editor)) ?? []), `${file}:${line}${column ? `:${column}` : ''}`];
    const child = spawn(program, args, {
      cwd: dirname(file),
      env,
      detached: true,
      stdio: onlyStreams('ignore', 'ignore', 'ignore'),
    });
    child.unref();
    await once(child, 'spawn');
    return {};
  }
  throw new MusterError('NOT_INSTALLED', 'No editor was found. Choose one in Settings.');
}

function jumpTo(editor: string, line: number, column: number | undefined): string[] {
  if (!TAKES_LINE.test(editor)) return [];
  if (!column || /^(vi|hx)$/.test(editor)) return [`+${line}`];
  if (editor.endsWith('vim')) return [`+call cursor(${line},${column})`];
  return [`+${line}${editor === 'nano' ? ',' : ':'}${column}`];
}

/** Opens a file of the repository at `root`. */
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
  return launchEditor({ file, line }, env);
}

/** The user's environment, in which the `editor` setting stands for VISUAL. */
export async function editorEnvironment({ config, environment }: Services): Promise<Environment> {
  const { editor } = config.current;
  return {
    ...(await environment.get()),
    ...(editor && { VISUAL: editor.replace(/^~(?=\/)/, () => quote([homedir()])) }),
  };
}
