import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { isTable } from '../../shared/config.ts';
import { findTool } from '../agents/tools.ts';
import type { SessionRecord } from '../registry/records.ts';
import { runningTool } from '../sessions/guest.ts';
import { optionLayers, withConfiguredVariables } from '../sessions/launch-options.ts';
import type { Lifecycle } from '../sessions/lifecycle.ts';
import type { Services } from '../sessions/services.ts';
import { withShellSetup } from '../sessions/shell-setup.ts';
import type { Environment } from '../system/environment.ts';
import { processes } from '../system/processes.ts';
import { realFolder } from '../worktrees/records.ts';
import type { Private } from './masker.ts';

type Parts = Services & { lifecycle: Lifecycle };

/** Every named text in config.toml, such as the variables and headers of MCP servers. */
function settingsIn(table: unknown): Private['variables'] {
  if (!isTable(table)) return [];
  return Object.entries(table).flatMap(([name, value]) =>
    typeof value === 'string' ? [[name, value]] : settingsIn(value),
  );
}

/** What the session's program has been given or would be. */
async function environmentsOf(
  { config, profile, lifecycle, environment }: Parts,
  session: SessionRecord,
): Promise<(Environment | undefined)[]> {
  const adapter = findTool(config.current, runningTool(session));
  const configured = optionLayers({ config, profile }, session).map((layer) => {
    try {
      return adapter ? withConfiguredVariables({}, [layer], adapter, session.path) : layer.env;
    } catch {
      // An env file that has gone is no reason to keep a conversation in.
      return layer.env;
    }
  });
  const pid = session.launch?.guest?.pid ?? lifecycle.monitor(session.id)?.pid;
  const given = [...configured, lifecycle.callerEnvOf(session.id)];
  const running = pid ? await processes.environment(pid) : undefined;
  const folder = existsSync(session.path) ? session.path : homedir();
  if (running) return [...given, running];
  const { shell } = config.current;
  const login = await environment.get();
  const setUp = (part: Partial<typeof shell>): Promise<Environment | undefined> =>
    withShellSetup({ ...shell, ...part }, login, folder).catch(() => undefined);
  const whole = await setUp({});
  if (whole) return [...given, whole];
  // One part that fails must not unmask what the others set.
  const parts = [
    { env_files: [] },
    ...shell.env_files.map((file) => ({ env_files: [file], init_script: undefined })),
  ];
  return [...given, ...(await Promise.all(parts.map(setUp)))];
}

/** What is to be kept out of text about these sessions. The masker tells which variables are secret. */
export async function privateValues(
  parts: Parts,
  sessions: readonly SessionRecord[],
  callerEnv?: Environment,
): Promise<Private> {
  const theirs = await Promise.all(sessions.map((session) => environmentsOf(parts, session)));
  const all = [...theirs.flat(), callerEnv, await parts.environment.get()];
  return {
    homes: [homedir(), realFolder(homedir())],
    variables: [
      ...all.flatMap((variables) => Object.entries(variables ?? {})),
      ...settingsIn(parts.config.written),
    ],
  };
}
