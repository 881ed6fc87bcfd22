import { hash } from 'node:crypto';
import { delimiter, dirname, join } from 'node:path';
import { quote } from 'shell-quote';
import type { HomePaths } from '../../client/home.ts';
import { installRoot } from '../../client/install.ts';
import type { Environment } from '../system/environment.ts';
import { installFile } from '../system/files.ts';

/**
 * A `muster` that runs this engine's version on this engine's runtime. Each engine rewrites it as it starts.
 * Without the `--`, Node would take an `--env-file` among the command's arguments for its own, and run its NODE_OPTIONS.
 */
export function installLauncher(paths: HomePaths): string {
  const command = join(installRoot, 'bin', 'muster');
  // A shell cannot look inside a package's archive.
  const there = [process.execPath, installRoot].map((path) => `[ -e ${quote([path])} ]`).join(' && ');
  const moved = `Error: Muster is no longer at ${installRoot}. Start it once from where it is now.`;
  const script = `#!/bin/sh
${there} || { printf '%s\\n' ${quote([moved])} >&2; exit 1; }
[ -n "$MUSTER_HOME" ] || MUSTER_HOME=${quote([paths.root])}
export MUSTER_HOME ELECTRON_RUN_AS_NODE=1
exec ${quote([process.execPath, '--', command])} "$@"
`;
  return installFile(join(paths.runtime, 'bin', 'muster'), script, 0o700);
}

/**
 * Puts the launcher on a session's PATH. A login shell may reset PATH, as Debian's /etc/profile does, so bash is
 * told to put it back after its start-up files: through BASH_ENV for a command, and PROMPT_COMMAND at a prompt.
 */
export function launcherVariables(paths: HomePaths, env: Environment, hasShellPrompt: boolean): Environment {
  const launcher = installLauncher(paths);
  const folder = dirname(launcher);
  const word = quote([folder]);
  const installScript = (lastLine: string): string => {
    const script = `case :\${PATH-}: in *:${word}:*) ;; *) export PATH=${word}:\${PATH-} ;; esac\n${lastLine}\n`;
    return installFile(join(paths.runtime, `path-${hash('sha256', script).slice(0, 12)}.sh`), script);
  };
  // bash expands BASH_ENV as if it stood in double quotes.
  const users = env.BASH_ENV && `"${env.BASH_ENV.replaceAll('"', '\\"')}"`;
  const forCommands = installScript(users ? `[ ! -e ${users} ] || . ${users}` : '');
  // The last command's status is handed on, for the user's own prompt.
  const atPrompt = (): string => `. ${quote([installScript('return "$1"')])} $?`;
  const others = env.PATH?.split(delimiter).filter((other) => other !== folder) ?? [];
  return {
    PATH: [folder, ...others].join(delimiter),
    MUSTER_BIN: launcher,
    BASH_ENV: forCommands.replace(/[$`\\]/g, '\\$&'),
    ...(hasShellPrompt && { PROMPT_COMMAND: [atPrompt(), env.PROMPT_COMMAND].filter(Boolean).join('; ') }),
  };
}
