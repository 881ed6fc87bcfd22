import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import which from 'which';
import { version } from '../../client/install.ts';
import { AdvisedError, MusterError } from '../../shared/errors.ts';
import { worktreeAt } from '../../shared/worktree.ts';
import type { Adapter } from '../agents/adapter.ts';
import { inspectCommand, omitArguments, shellArgv, wrapCommand } from '../agents/command-line.ts';
import { GAUGE_VARIABLE } from '../agents/gauges.ts';
import { HOOK_SCRIPT, hookCommand, SPOOL_VARIABLE, TERMINAL_VARIABLE } from '../agents/hook-script.ts';
import { requireTool } from '../agents/tools.ts';
import { requireAccount } from '../config/accounts.ts';
import type { Conversation, Launch, SessionRecord } from '../registry/records.ts';
import { findSecrets } from '../sharing/secret-rules.ts';
import type { Environment } from '../system/environment.ts';
import { expandHome, installFile } from '../system/files.ts';
import type { TerminalSpec } from '../terminals/terminal-host.ts';
import { setupStep, worktreeVariables } from '../worktrees/launch.ts';
import { askFirstOf } from './ask-first.ts';
import { conversationStart, refuseIfOpen } from './conversation-start.ts';
import { gaugeFile } from './gauge-file.ts';
import { accountToKeep } from './kept-account.ts';
import { installHookFolder } from './hook-folders.ts';
import { optionLayers, optionOf, withConfiguredVariables, withoutOutrankingKeys } from './launch-options.ts';
import { installLauncher, launcherVariables } from './own-command.ts';
import type { Services } from './services.ts';
import { withShellSetup } from './shell-setup.ts';

export const SESSION_VARIABLE = 'MUSTER_SESSION_ID';
/** Until a viewer gives its own. */
const UNVIEWED_SIZE = { cols: 120, rows: 36 };
/** Linux caps one argument at 128 KiB. */
const MAX_ARGUMENT_BYTES = 120_000;
const SHELL_BUILTINS = new Set(['exec', 'exit', 'read', 'cd', '.', ':', 'eval', 'command', 'trap', 'wait']);

export interface LaunchPlan {
  spec: TerminalSpec;
  launch: Launch;
  conversation: Conversation | undefined;
  /** Whether the first task goes with the arguments. Otherwise the mailbox types it. */
  passesTask: boolean;
  /** The account that holds its conversation, where its settings have come to name another. */
  keptAccount?: string;
}

export const sessionIdOf = (terminalId: string): string => terminalId.slice(0, terminalId.lastIndexOf('-'));

export function requireFolder(path: string): string {
  const folder = resolve(expandHome(path));
  let isFolder: boolean;
  try {
    isFolder = statSync(folder).isDirectory();
  } catch {
    throw new MusterError(
      'INVALID_INPUT',
      `The folder ${folder} does not exist. Create it, or choose another.`,
    );
  }
  if (!isFolder)
    throw new MusterError('INVALID_INPUT', `${folder} is a file. Choose the folder that holds it.`);
  return folder;
}

/** The program that a command line starts, and where it is. Undefined for a line that only a shell can read. */
export function locateProgram(
  line: string,
  env: Environment,
  cwd: string,
): { name: string; path?: string } | undefined {
  const name = inspectCommand(line, env).words?.[0];
  if (name === undefined || SHELL_BUILTINS.has(name)) return undefined;
  const target = name.includes('/') ? resolve(cwd, expandHome(name)) : name;
  return { name, path: which.sync(target, { path: env.PATH, nothrow: true }) ?? undefined };
}

function terminalVariables(
  services: Services,
  sessionId: string,
  terminalId: string,
  env: Environment,
): Environment {
  const hasLocale = env.LC_ALL || env.LC_CTYPE || env.LANG;
  return {
    ...(!hasLocale && { LANG: process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8' }),
    TERM: 'xterm-256color',
    COLORTERM: 'truecolor',
    TERM_PROGRAM: 'Muster',
    TERM_PROGRAM_VERSION: version,
    MUSTER_HOME: services.paths.root,
    MUSTER_PROFILE: services.profile,
    AGENTDECK_PROFILE: services.profile,
    [SESSION_VARIABLE]: sessionId,
    AGENTDECK_INSTANCE_ID: sessionId,
    [TERMINAL_VARIABLE]: terminalId,
    [SPOOL_VARIABLE]: services.paths.spool,
    [GAUGE_VARIABLE]: gaugeFile(services, sessionId),
  };
}

async function prepareCommand(
  services: Services,
  session: SessionRecord,
  adapter: Adapter,
  callerEnv: Environment | undefined,
): Promise<{ env: Environment; line: string }> {
  const layers = optionLayers(services, session);
  const worktree = worktreeAt(services.registry.data.worktrees, session.path);
  const users = await withShellSetup(
    services.config.current.shell,
    await services.environment.get(callerEnv),
    session.path,
  );
  const env = withConfiguredVariables(
    {
      ...withoutOutrankingKeys(users, layers, adapter, session.path),
      ...(worktree && worktreeVariables(worktree)),
    },
    layers,
    adapter,
    session.path,
  );
  const line = optionOf(layers, 'command') ?? adapter.command(env);
  // Behind a wrapper the command may run elsewhere, so only the wrapper must be here.
  const program = locateProgram(wrapCommand(line, optionOf(layers, 'wrapper')), env, session.path);
  if (!program || program.path) return { env, line };

  const cause = `"${program.name}" was not found on your PATH or is not executable`;
  throw new MusterError(
    'NOT_INSTALLED',
    program.name === adapter.command(env) && adapter.installHint
      ? `${adapter.label} is not installed: ${cause}. Install it with "${adapter.installHint}", ` +
          `or set command under [${adapter.name}] in config.toml.`
      : `${cause}. Install it, or give its full path.`,
  );
}

function folderOf({ registry }: Services, { id, title, path }: SessionRecord): string {
  const worktree = worktreeAt(registry.data.worktrees, path);
  if (!worktree || existsSync(worktree.path)) return requireFolder(path);
  throw new AdvisedError('NOT_FOUND', `The worktree of "${title}" has been deleted: ${worktree.path}.`, {
    command: `"muster worktree restore" lists the work that can be brought back, and "muster worktree remove ${id}" removes what is left.`,
    window: 'Restore its saved work if there is any, or remove the session.',
  });
}

/** Works out how to start a session. It changes no session, so a refusal here leaves all as it was. */
export async function planLaunch(
  services: Services,
  session: SessionRecord,
  callerEnv: Environment | undefined,
  task: string | undefined,
): Promise<LaunchPlan> {
  const keptAccount = await accountToKeep(services, session);
  if (keptAccount)
    return {
      ...(await planLaunch(services, { ...session, account: keptAccount }, callerEnv, task)),
      keptAccount,
    };
  const config = services.config.current;
  const adapter = requireTool(config, session.tool);
  const cwd = folderOf(services, session);
  const layers = optionLayers(services, session);
  const account = optionOf(layers, 'account');
  if (account) requireAccount(config, adapter, account);
  const prepare = (): ReturnType<typeof prepareCommand> =>
    prepareCommand(services, session, adapter, callerEnv);
  const { env, line } = await prepare().catch(() => {
    // The user may have installed it since the login shell was last asked.
    services.environment.forget();
    return prepare();
  });
  const host = await services.hosts.kindForNewSessions(config);
  await services.hosts.get(host);

  const install = (name: string, content: string): string =>
    installFile(join(services.paths.runtime, name), content);
  const textOnly = session.analystOf ? adapter.textOnly?.launch({ env, installFile: install }) : undefined;
  const extraArgs = [...layers.flatMap((layer) => layer.extra_args ?? []), ...(textOnly?.args ?? [])];
  const userArgs = [...(inspectCommand(line, env).words?.slice(1) ?? []), ...extraArgs];
  const folder = adapter.conversations?.folder(env, { userArgs, cwd });
  const start = folder ? await conversationStart(session, adapter, folder) : ({ kind: 'new' } as const);
  if (start.kind === 'resume') await refuseIfOpen(services, session, start.id);
  // Codex does not start without it.
  if (account && folder) mkdirSync(folder, { recursive: true, mode: 0o700 });
  const hasHooks = adapter.readHook && optionOf(layers, 'hooks_enabled') !== false;
  const parent = services.registry.session(session.parentId ?? '');
  const setup = setupStep(services, worktreeAt(services.registry.data.worktrees, cwd));
  // A task that is typed later is still there if the setup script fails, and does not show in `ps`.
  const isPassable = task && Buffer.byteLength(task) <= MAX_ARGUMENT_BYTES && findSecrets(task).length === 0;
  const argument = !setup && isPassable ? task : undefined;
  const terminalId = `${session.id}-${randomBytes(4).toString('hex')}`;
  const variables = terminalVariables(services, session.id, terminalId, env);
  const hasSkill = !textOnly && (optionOf(layers, 'skill_enabled') ?? config.skill_enabled);
  const mcp =
    !textOnly && Object.keys(config.mcps).length > 0
      ? await (await import('../extensions/mcp/launch.ts')).serversForLaunch(services, session, env)
      : undefined;
  const skills = textOnly ? [] : layers.flatMap((layer) => layer.skills ?? []);
  if (skills.length > 0)
    await (
      await import('../extensions/skills/configured.ts')
    ).attachConfiguredSkills(services, session, skills);
  const additions = adapter.launch({
    cwd,
    env: { ...env, ...textOnly?.env },
    userArgs,
    model: optionOf(layers, 'model'),
    conversation: start,
    task: argument,
    extraFolders:
      parent && !parent.conductor && parent.path !== cwd && existsSync(parent.path) ? [parent.path] : [],
    hookCommand: hasHooks ? hookCommand(install('hook.sh', HOOK_SCRIPT)) : undefined,
    teamwork: hasSkill
      ? {
          command: installLauncher(services.paths),
          variables: Object.keys(variables).filter((name) => name.startsWith('MUSTER_')),
        }
      : undefined,
    askFirst: askFirstOf(session, cwd),
    mcpServers: mcp?.servers,
    installFile: install,
  });

  const channelArgs = (session.channels && adapter.channelArgs?.(session.channels)) ?? [];
  const omitted = (additions.omittedUserArgs ?? []).map((position) => userArgs.length - position);
  const users = omitArguments(line, extraArgs, omitted);
  if (hasHooks && folder) installHookFolder(services, adapter, folder);

  const conversationId = start.kind === 'resume' ? start.id : additions.conversationId;
  return {
    launch: {
      terminalId,
      host,
      folder,
      account,
      leavesStartScreen: additions.leavesStartScreen,
      setup: setup?.pending,
      mcps: mcp?.names,
    },
    passesTask: !!argument && !!additions.passesTask,
    conversation:
      conversationId && folder
        ? { id: conversationId, folder, hasHistory: start.kind === 'resume' }
        : undefined,
    spec: {
      id: terminalId,
      argv: [
        ...(setup?.argv ?? []),
        ...shellArgv(users.line, optionOf(layers, 'wrapper'), [
          ...users.more,
          ...channelArgs,
          ...additions.args,
        ]),
      ],
      cwd,
      env: {
        ...env,
        ...textOnly?.env,
        ...mcp?.variables,
        ...additions.env,
        ...launcherVariables(services.paths, env, !adapter.takesTask),
        ...variables,
        PWD: cwd,
      },
      size: UNVIEWED_SIZE,
      scrollback: config.terminal.scrollback,
    },
  };
}
