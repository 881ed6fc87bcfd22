import { existsSync, mkdirSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, delimiter, dirname, join } from 'node:path';
import which from 'which';
import type { HomePaths } from '../../client/home.ts';
import type { LinkedCommand } from '../../shared/contract/setup.ts';
import { MusterError } from '../../shared/errors.ts';
import { installLauncher } from '../sessions/own-command.ts';
import type { Services } from '../sessions/services.ts';
import type { Environment } from '../system/environment.ts';
import { editUserFile } from '../system/user-file.ts';

const FOLDER = '.local/bin';

/** Where a new terminal finds `muster`. The launcher's own folder is on the PATH only inside sessions. */
export function findCommand(paths: HomePaths, env: Environment): string | undefined {
  const found = which.sync('muster', { path: env.PATH, all: true, nothrow: true }) ?? [];
  return found.find((path) => !path.startsWith(`${paths.root}/`));
}

/** The file that a new terminal's shell reads, and what puts the folder on the PATH there. */
function startupLine(env: Environment): { file: string; line: string } | undefined {
  const home = homedir();
  const line = `export PATH="$HOME/${FOLDER}:$PATH"`;
  switch (basename(env.SHELL ?? '')) {
    case 'zsh':
      return { file: join(env.ZDOTDIR || home, '.zshrc'), line };
    case 'fish': {
      const file = join(env.XDG_CONFIG_HOME || join(home, '.config'), 'fish', 'conf.d', 'muster.fish');
      return { file, line: `set -gx PATH "$HOME/${FOLDER}" $PATH` };
    }
    case 'bash': {
      // A terminal's bash is a login shell on macOS, and is none elsewhere.
      const login =
        ['.bash_profile', '.bash_login'].find((name) => existsSync(join(home, name))) ?? '.profile';
      const hasRc = process.platform !== 'darwin' && existsSync(join(home, '.bashrc'));
      return { file: join(home, hasRc ? '.bashrc' : login), line };
    }
    default:
      return undefined;
  }
}

/** What `linkCommand` would change, for the user to read before they ask for it. */
export function describeLinking(env: Environment): string {
  const isOnPath = env.PATH?.split(delimiter).includes(join(homedir(), FOLDER));
  const file = isOnPath ? undefined : startupLine(env)?.file;
  if (!file) return `Adds a link in ~/${FOLDER}`;
  return `Adds a link, and a line to ${file.startsWith(`${homedir()}/`) ? `~${file.slice(homedir().length)}` : file}`;
}

/** Links the launcher, which needs no Node and follows upgrades, into ~/.local/bin. */
export async function linkCommand({ paths, environment }: Services): Promise<LinkedCommand> {
  const launcher = installLauncher(paths);
  const link = join(homedir(), FOLDER, 'muster');
  if (!existsSync(link)) {
    mkdirSync(dirname(link), { recursive: true });
    // At most a link to something that is gone.
    rmSync(link, { force: true });
    symlinkSync(launcher, link);
  } else if (realpathSync(link) !== realpathSync(launcher)) {
    throw new MusterError('ALREADY_EXISTS', `There is another file at ${link}. Move it away, and try again.`);
  }

  // Some start-up files add the folder once it exists.
  environment.forget();
  const env = await environment.get();
  if (findCommand(paths, env)) return { link };
  const startup = startupLine(env);
  if (!startup) {
    const message = `The command is now at ${link}. Add that folder to the PATH in your shell's start-up file.`;
    throw new MusterError('INVALID_OPERATION', message);
  }
  const addition = `# For the muster command\n${startup.line}\n`;
  const append = (text = ''): string =>
    text.includes(addition)
      ? text
      : `${text}${text === '' ? '' : text.endsWith('\n') ? '\n' : '\n\n'}${addition}`;
  editUserFile(startup.file, append, { mode: 0o644 });
  environment.forget();
  return { link, edited: startup.file };
}
