import { existsSync } from 'node:fs';
import { copyFile, mkdir, realpath, rename, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Conversations } from '../../agents/transcript/transcript.ts';
import { filesOf, isCopyOf } from '../../system/file-tree.ts';

/** No agent takes a file with this ending for a transcript. */
async function backUp(file: string): Promise<string> {
  const backup = `${file}.bak-${Date.now()}`;
  await rename(file, backup);
  return backup;
}

/** Resolves to the backup of the file that was in the way, if there was one. */
async function putCopy(source: string, target: string): Promise<string | undefined> {
  const partial = `${target}.partial`;
  await mkdir(dirname(target), { recursive: true, mode: 0o700 });
  try {
    await copyFile(source, partial);
    const backup = existsSync(target) ? await backUp(target) : undefined;
    await rename(partial, target);
    return backup;
  } finally {
    await rm(partial, { force: true });
  }
}

/** Copies a conversation into another data folder, and resolves to the backups that it made there. */
export async function copyConversation(
  conversations: Conversations,
  { id, folder: from }: { id: string; folder: string },
  to: string,
): Promise<string[]> {
  const { own = [], inherited = [] } = (await conversations.files?.({ id, folder: from })) ?? {};
  const [transcript] = own;
  if (!transcript) return [];
  // Accounts often share their conversations through a link.
  const present = (await conversations.open({ id, folder: to }))?.path;
  if (present && (await realpath(present)) === (await realpath(join(from, transcript)))) return [];

  const backups: (string | undefined)[] = [];
  // The transcript comes last, so that a copy that is cut short is not taken for a whole one.
  for (const entry of [...inherited, ...own.toReversed()]) {
    for await (const [path, stats] of filesOf(from, entry)) {
      const [source, target] = [join(from, path), join(to, path)];
      // What it was forked from may have gone on in that account.
      const hasEnough =
        inherited.includes(entry) && existsSync(target) && (await stat(target)).size >= stats.size;
      if (hasEnough || !existsSync(source) || (await isCopyOf(source, stats, target))) continue;
      backups.push(await putCopy(source, target));
    }
  }
  // Under another project's name, it could be found in place of the copy.
  if (present && present !== join(to, transcript)) backups.push(await backUp(present));
  return backups.filter((backup) => backup !== undefined);
}
