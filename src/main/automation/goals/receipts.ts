import { hash } from 'node:crypto';
import { constants, existsSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import type { Goal, Receipt } from '../../../shared/goal.ts';
import { withoutControls } from '../../../shared/message.ts';
import { addExcludes, literalPattern } from '../../git/exclude.ts';
import { Git } from '../../git/git.ts';
import type { Environment } from '../../system/environment.ts';

export const RECEIPT_FILE = 'task-log.md';
const READ_BYTES = 64 * 1024;
const MAX_RECEIPT = 2000;

/** The value of a bullet such as `- next: run the tests`. "none" is no value. */
export function fieldOf({ text }: Receipt, name: string): string | undefined {
  const value = new RegExp(`^[ \\t]*[-*][ *]{1,3}${name}\\**:\\**(.*)$`, 'im').exec(text)?.[1]?.trim();
  return value && !/^(none|nothing|no|n\/a|-)\.?$/i.test(value) ? value : undefined;
}

/** Goals in one folder share the file, so a receipt that names another one is left out. */
export function parseReceipts(log: string, goalId: string): Receipt[] {
  return withoutControls(log)
    .replace(/^\uFEFF/, '')
    .split(/^## +(?=\d{4}-\d\d-\d\d)/m)
    .slice(1)
    .map((entry) => {
      const [heading = '', ...lines] = entry.slice(0, MAX_RECEIPT).split('\n');
      return { heading: heading.trim(), text: lines.join('\n').trim() };
    })
    .filter(
      (receipt) => receipt.text && (fieldOf(receipt, 'goal')?.replaceAll('`', '') ?? goalId) === goalId,
    );
}

/** The latest receipts. A log that cannot be read has none. */
export async function readReceipts({ id, workdir }: Pick<Goal, 'id' | 'workdir'>): Promise<Receipt[]> {
  let file;
  try {
    file = await open(join(workdir, RECEIPT_FILE), constants.O_RDONLY | constants.O_NONBLOCK);
    const position = Math.max((await file.stat()).size - READ_BYTES, 0);
    const { buffer, bytesRead } = await file.read({ buffer: Buffer.alloc(READ_BYTES), position });
    return parseReceipts(buffer.toString('utf8', 0, bytesRead), id);
  } catch {
    return [];
  } finally {
    await file?.close();
  }
}

/** Keeps a log that is yet to be written out of the worker's commits, and out of a check for a clean tree. */
export async function hideFromGit(folder: string, env: Environment): Promise<void> {
  if (existsSync(join(folder, RECEIPT_FILE))) return;
  const places = await new Git(folder, env).ask([
    'rev-parse',
    '--path-format=absolute',
    '--git-common-dir',
    '--show-prefix',
  ]);
  const [commonDir, prefix = ''] = places?.split('\n') ?? [];
  if (commonDir) addExcludes(commonDir, [literalPattern(prefix + RECEIPT_FILE)]);
}

/** Receipts are told apart by their words, as an agent's idea of the time cannot be trusted. */
export function markOf(receipt: Receipt | undefined): string | undefined {
  return receipt && hash('sha256', `${receipt.heading}\n${receipt.text}`).slice(0, 16);
}

/** The same words under a new heading and number are no progress. */
export function saysTheSame(a: Receipt, b: Receipt | undefined): boolean {
  const words = ({ text }: Receipt): string => text.replace(/^[ \t]*[-*] cycle:.*$/im, '').trim();
  return !!b && words(a) === words(b);
}
