import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import which from 'which';
import { compareVersions } from '../../client/install.ts';
import type { SetupItem } from '../../shared/contract/setup.ts';
import { AGENTS } from '../agents/tools.ts';
import type { Services } from '../sessions/services.ts';
import { listTools } from '../sessions/tool-list.ts';
import type { Environment } from '../system/environment.ts';
import { describeLinking, findCommand } from './link-command.ts';

/** The first with `merge-tree --write-tree`. */
const MIN_GIT = '2.38';
const INSTALLERS = Object.entries({
  'apt-get': 'sudo apt-get install',
  dnf: 'sudo dnf install',
  pacman: 'sudo pacman -S',
  zypper: 'sudo zypper install',
  apk: 'sudo apk add',
  brew: 'brew install',
});

function installLine(name: string, { PATH: path }: Environment): string | undefined {
  if (process.platform === 'darwin') return `brew install ${name}`;
  const installer = INSTALLERS.find(([program]) => which.sync(program, { path, nothrow: true }));
  return installer && `${installer[1]} ${name}`;
}

async function gitVersion(env: Environment): Promise<string | undefined> {
  const run = (program: string, flag: string): Promise<{ stdout: string }> =>
    promisify(execFile)(program, [flag], { env, timeout: 5000 });
  try {
    const git = await which('git', { path: env.PATH });
    // Without Apple's developer tools, their git only opens a dialog that offers them.
    if (process.platform === 'darwin' && git === '/usr/bin/git') await run('/usr/bin/xcode-select', '-p');
    return /\d+(\.\d+)+/.exec((await run(git, '--version')).stdout)?.[0];
  } catch {
    return undefined;
  }
}

/** What a first session needs, and what is good to have. No agent is run, so it is cheap to ask again. */
export async function checklist(services: Services): Promise<SetupItem[]> {
  const env = await services.environment.get();
  const [git, tmux, tools] = await Promise.all([
    gitVersion(env),
    services.hosts.findTmux(),
    listTools(services, { versions: false }),
  ]);
  const program = (label: string, found: string | undefined, otherwise: string): SetupItem =>
    found
      ? { kind: 'program', label, isReady: true, detail: found }
      : { kind: 'program', label, isReady: false, detail: otherwise, install: installLine(label, env) };
  const isOldGit = git !== undefined && compareVersions(git, MIN_GIT) < 0;
  const command = findCommand(services.paths, env);

  return [
    program(
      'git',
      isOldGit ? undefined : git,
      isOldGit ? `${git} is too old to merge; ${MIN_GIT} will do` : 'For worktrees and changes',
    ),
    program('tmux', tmux?.version, 'Optional; 3.2 or later'),
    ...tools
      .filter(({ name }) => AGENTS.some((agent) => agent.name === name))
      .map(({ label, executable, installHint }): SetupItem => ({
        kind: 'agent',
        label,
        isReady: !!executable,
        detail: executable ?? '',
        install: executable ? undefined : installHint,
      })),
    { kind: 'command', label: 'muster', isReady: !!command, detail: command ?? describeLinking(env) },
  ];
}
