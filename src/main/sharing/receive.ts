import { randomUUID } from 'node:crypto';
import { mkdir, realpath, rm, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { messageOf, MusterError } from '../../shared/errors.ts';
import type { SharePreview } from '../../shared/sharing.ts';
import { oneLine } from '../agents/text.ts';
import { requireSharingAgent } from '../agents/tools.ts';
import type { SharedRecord } from '../agents/transcript/sharing.ts';
import { errorCode } from '../system/files.ts';
import { promptsIn } from './compose.ts';
import { readShareFile, refuseShare, type ShareFile } from './share-file.ts';
import { folderPattern, mapTexts } from './texts.ts';

/** A project, and not a folder so high that every path begins with it. */
const PROJECT_PATH = /^(~|\/[^/]+)\/[^\0]{1,4096}$/;

export interface ReceiveJob {
  file: string;
  cwd: string;
  /** The agent's data folder. */
  folder: string;
  /** Conversations that sessions have, whether or not their transcripts are here. */
  takenIds: string[];
}

export interface Received {
  preview: SharePreview;
  conversationId: string;
  transcriptPath: string;
}

async function load(
  file: string,
): Promise<{ share: ShareFile; records: SharedRecord[]; preview: SharePreview }> {
  const agent = requireSharingAgent();
  const [share, sharing] = await Promise.all([readShareFile(file), agent.sharing()]);
  // Reasoning is signed for the account that it came from, and masking breaks the signature.
  const { records } = sharing.select(share.messages, { thinking: false, media: true });
  const prompts = promptsIn(records.flatMap(sharing.entriesOf));
  if (prompts.length === 0) throw refuseShare(file, `holds no ${agent.label} conversation`);
  const preview = {
    tool: agent.name,
    title: oneLine(share.session.title, 150) || 'Shared session',
    exportedBy: oneLine(share.exported_by, 60),
    exportedAt: Date.parse(share.exported_at) || undefined,
    originalProject: oneLine(share.session.original_project),
    prompts: prompts.length,
    firstPrompt: oneLine(prompts[0] ?? ''),
  };
  return { share, records, preview };
}

export async function inspect(file: string): Promise<SharePreview> {
  return (await load(file)).preview;
}

/** Writes a share file's conversation where the agent finds it. It takes a new id before it would replace anything. */
export async function receive({ file, cwd, folder, takenIds }: ReceiveJob): Promise<Received> {
  const agent = requireSharingAgent();
  const [{ share, records, preview }, sharing] = await Promise.all([load(file), agent.sharing()]);
  const wanted = share.session.id.toLowerCase();
  const isFree =
    sharing.isId(wanted) &&
    !takenIds.includes(wanted) &&
    !(await agent.conversations?.open({ id: wanted, folder }));
  const conversationId = isFree ? wanted : randomUUID();

  // The agent is to go on with the files here, and not look for them where the sender had them.
  const from = share.session.original_project.replace(/\/$/, '');
  const theirs = PROJECT_PATH.test(from) ? folderPattern([from]) : undefined;
  const moved = theirs
    ? records.map((record) =>
        sharing.rewrite(record, (value) => mapTexts(value, (text) => text.replace(theirs, () => cwd))),
      )
    : records;
  const { path, text } = sharing.transcriptFor(moved, {
    id: conversationId,
    cwd: await realpath(cwd),
    folder,
  });
  try {
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    await writeFile(path, text, { flag: 'wx', mode: 0o600 });
  } catch (error) {
    if (errorCode(error) === 'ENOSPC') await rm(path, { force: true });
    throw new MusterError(
      'STORAGE_FAILED',
      `Could not write ${path} (${messageOf(error)}), so nothing was imported.`,
    );
  }
  return { preview, conversationId, transcriptPath: path };
}
