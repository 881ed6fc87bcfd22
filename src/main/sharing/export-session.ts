import { homedir } from 'node:os';
import { isTable } from '../../shared/config.ts';
import type { ParsedInput } from '../../shared/contract.ts';
import { AdvisedError, MusterError } from '../../shared/errors.ts';
import type { ExportResult } from '../../shared/sharing.ts';
import type { Adapter } from '../agents/adapter.ts';
import { requireTool } from '../agents/tools.ts';
import type { SessionRecord } from '../registry/records.ts';
import { dataFolderOf } from '../sessions/data-folder.ts';
import { runningTool } from '../sessions/guest.ts';
import { optionLayers, withConfiguredVariables } from '../sessions/launch-options.ts';
import type { Lifecycle } from '../sessions/lifecycle.ts';
import type { Services } from '../sessions/services.ts';
import type { Environment } from '../system/environment.ts';
import { processes } from '../system/processes.ts';
import { realFolder } from '../worktrees/records.ts';
import type { Private } from './masker.ts';
import { runJob } from './run-job.ts';

type Parts = Services & { lifecycle: Lifecycle };

/** Every named text in config.toml, such as the variables and headers of MCP servers. */
function settingsIn(table: unknown): Private['variables'] {
  if (!isTable(table)) return [];
  return Object.entries(table).flatMap(([name, value]) =>
    typeof value === 'string' ? [[name, value]] : settingsIn(value),
  );
}

/** What the session's program has been given or would be. The masker tells which of it is secret. */
async function variablesOf(
  { config, profile, environment, lifecycle }: Parts,
  session: SessionRecord,
  adapter: Adapter,
  callerEnv: Environment | undefined,
): Promise<Private['variables']> {
  const configured = optionLayers({ config, profile }, session).map((layer) => {
    try {
      return withConfiguredVariables({}, [layer], adapter, session.path);
    } catch {
      // An env file that has gone is no reason to keep a conversation in.
      return layer.env;
    }
  });
  const pid = session.launch?.guest?.pid ?? lifecycle.monitor(session.id)?.pid;
  const running = pid ? await processes.environment(pid) : undefined;
  const all = [...configured, running, callerEnv, await environment.get()];
  return [...all.flatMap((variables) => Object.entries(variables ?? {})), ...settingsIn(config.written)];
}

export async function exportSession(
  parts: Parts,
  session: SessionRecord,
  input: ParsedInput<'share.export'>,
): Promise<ExportResult> {
  const { title, conversation: own, forkedFrom } = session;
  const adapter = requireTool(parts.config.current, runningTool(session));
  if (!adapter.conversations) {
    throw new AdvisedError(
      'INVALID_OPERATION',
      `${adapter.label} keeps no conversation that could be exported.`,
      {
        command: `"muster session output --pane ${session.id}" prints its terminal.`,
      },
    );
  }
  const isMarkdown = !adapter.sharing || /\.(md|markdown)$/i.test(input.output ?? '');
  const format = input.format ?? (isMarkdown ? 'markdown' : 'json');
  if (format === 'json' && !adapter.sharing) {
    throw new MusterError(
      'INVALID_OPERATION',
      `A share file cannot hold a conversation of ${adapter.label}. Export it as Markdown.`,
    );
  }
  const source = own?.hasHistory ? own : (forkedFrom?.conversation ?? own);
  if (!source || !(source.hasHistory || (await adapter.conversations.open(source))))
    throw new MusterError(
      'INVALID_OPERATION',
      `Nothing has been said in "${title}" yet. Export it after its first reply.`,
    );

  return runJob('saveExport', {
    ...input,
    title,
    format,
    output: input.output,
    tool: adapter.name,
    project: session.path,
    conversation: {
      id: source.id,
      folder: source.folder || (await dataFolderOf(parts, session, input.callerEnv)),
    },
    private: input.mask
      ? {
          homes: [homedir(), realFolder(homedir())],
          variables: await variablesOf(parts, session, adapter, input.callerEnv),
        }
      : undefined,
  });
}
