import type { ParsedInput } from '../../shared/contract.ts';
import { AdvisedError, MusterError } from '../../shared/errors.ts';
import type { ExportResult } from '../../shared/sharing.ts';
import { requireTool } from '../agents/tools.ts';
import type { SessionRecord } from '../registry/records.ts';
import { dataFolderOf } from '../sessions/data-folder.ts';
import { runningTool } from '../sessions/guest.ts';
import type { Lifecycle } from '../sessions/lifecycle.ts';
import type { Services } from '../sessions/services.ts';
import { privateValues } from './private-values.ts';
import { runJob } from './run-job.ts';

type Parts = Services & { lifecycle: Lifecycle };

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
    private: input.mask ? await privateValues(parts, [session], input.callerEnv) : undefined,
  });
}
