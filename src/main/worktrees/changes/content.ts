import { extname } from 'node:path';
import { type ChangedFile, type Edit, type FileContent, MAX_SHOWN_BYTES } from '../../../shared/changes.ts';
import { type Git, gitFailure } from '../../git/git.ts';

/** As much as git looks at to tell text from binary. */
const SNIFFED_BYTES = 8000;
const IMAGE_TYPES: Record<string, string> = {
  '.png': 'png',
  '.jpg': 'jpeg',
  '.jpeg': 'jpeg',
  '.gif': 'gif',
  '.webp': 'webp',
  '.avif': 'avif',
  '.bmp': 'bmp',
  '.ico': 'x-icon',
};

export async function readBlob(git: Git, blob: string): Promise<Buffer> {
  const args = ['cat-file', 'blob', blob];
  const result = await git.attempt(args);
  if (result.code !== 0) throw gitFailure(git.folder, args, result);
  return result.stdout;
}

export async function editsBetween(git: Git, oldBlob: string, newBlob: string): Promise<Edit[]> {
  if (oldBlob === newBlob) return [];
  const plainly = ['--no-color', '--no-ext-diff', '--no-textconv', '--text', '--inter-hunk-context=0'];
  const patch = await git.run(['diff', ...plainly, '--unified=0', oldBlob, newBlob]);
  return [...patch.matchAll(/\n@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/g)].map((header) => {
    const [oldLine = 0, oldCount = 0, newLine = 0, newCount = 0] = header.slice(1).map((n) => Number(n ?? 1));
    return {
      oldStart: oldCount === 0 ? oldLine : oldLine - 1,
      oldCount,
      newStart: newCount === 0 ? newLine : newLine - 1,
      newCount,
    };
  });
}

const countLines = (text: string): number => text.split('\n').length - Number(/(^|\n)$/.test(text.slice(-1)));

export async function readContent(git: Git, path: string, blobs: ChangedFile['blobs']): Promise<FileContent> {
  const input = `${blobs.old ?? ''}\n${blobs.new ?? ''}\n`;
  const sizes = (await git.run(['cat-file', '--batch-check=%(objectsize)'], { input })).split('\n');
  const [oldSize, newSize] = sizes.map((size) => (/^\d+$/.test(size) ? Number(size) : undefined));
  const bytes = { old: oldSize, new: newSize };
  if (Math.max(bytes.old ?? 0, bytes.new ?? 0) > MAX_SHOWN_BYTES) return { kind: 'huge', bytes };

  const [before, after, edits] = await Promise.all([
    blobs.old ? readBlob(git, blobs.old) : undefined,
    blobs.new ? readBlob(git, blobs.new) : undefined,
    blobs.old && blobs.new ? editsBetween(git, blobs.old, blobs.new) : undefined,
  ]);
  if ([before, after].some((side) => side?.subarray(0, SNIFFED_BYTES).includes(0))) {
    const type = IMAGE_TYPES[extname(path).toLowerCase()];
    const url = (side?: Buffer): string | undefined =>
      side && `data:image/${type};base64,${side.toString('base64')}`;
    return type ? { kind: 'image', old: url(before), new: url(after) } : { kind: 'binary', bytes };
  }
  const [old, now] = [before?.toString() ?? '', after?.toString() ?? ''];
  return {
    kind: 'text',
    old,
    new: now,
    edits: edits ?? [{ oldStart: 0, oldCount: countLines(old), newStart: 0, newCount: countLines(now) }],
  };
}
