import { accessSync, constants, existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Check } from '../../shared/contract.ts';
import { messageOf } from '../../shared/errors.ts';
import type { Problem } from '../../shared/workspace.ts';
import { AGENTS } from '../agents/tools.ts';
import { listHookFolders } from '../sessions/hook-folders.ts';
import type { Services } from '../sessions/services.ts';
import { listTools } from '../sessions/tool-list.ts';
import { LOG_FILE } from '../system/log.ts';
import { checkLogout } from '../system/logout.ts';

async function attempt(name: string, check: () => Promise<string> | string): Promise<Check> {
  try {
    return { name, result: 'ok', detail: await check() };
  } catch (error) {
    return { name, result: 'broken', detail: messageOf(error) };
  }
}

export async function runChecks(services: Services): Promise<Check[]> {
  const { paths, problems, registry, hosts, config, environment } = services;
  environment.forget();
  const [env, tools] = await Promise.all([environment.get(), listTools(services, { versions: true })]);

  const unlessReported = (
    name: string,
    source: Problem['source'],
    result: Check['result'],
    detail: string,
  ): Check => {
    const problem = problems.list().find((candidate) => candidate.source === source);
    return problem ? { name, result, detail: problem.message } : { name, result: 'ok', detail };
  };

  return [
    await attempt('home', () => {
      accessSync(paths.root, constants.W_OK);
      return `${paths.root}; the log is ${join(paths.logs, LOG_FILE)}`;
    }),
    unlessReported(
      'config',
      'config',
      'broken',
      existsSync(paths.config) ? paths.config : `none yet at ${paths.config}`,
    ),
    ...(config.unknownKeys.length > 0
      ? [
          {
            name: 'config keys',
            result: 'note',
            detail: `not known, so they have no effect: ${config.unknownKeys.join(', ')}`,
          } as const,
        ]
      : []),
    unlessReported('registry', 'registry', 'note', `sessions: ${registry.data.sessions.length}`),
    unlessReported('shell', 'environment', 'broken', env.SHELL ?? ''),
    await attempt('terminals', async () => {
      const kind = await hosts.kindForNewSessions(config.current);
      await (await hosts.get(kind)).list();
      const tmux = kind === 'tmux' ? await hosts.findTmux() : undefined;
      return tmux ? `tmux ${tmux.version} at ${tmux.executable}` : 'the built-in host';
    }),
    ...(process.platform === 'linux' ? [await checkLogout()] : []),
    ...tools
      .filter(({ name }) => AGENTS.some((agent) => agent.name === name) || name in config.current.tools)
      .map(({ name, executable, version, installHint }): Check => {
        if (executable)
          return { name, result: 'ok', detail: version ? `${version} at ${executable}` : executable };
        return { name, result: 'note', detail: `not installed${installHint ? `: ${installHint}` : ''}` };
      }),
    ...(await listHookFolders(services)).map(({ tool, path }): Check => ({
      name: `${tool} hooks`,
      result: 'ok',
      detail: `${path}; "muster hooks remove" deletes it`,
    })),
  ];
}
