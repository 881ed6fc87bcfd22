import type { ChangedFile, Edit, ReviewComment } from '../../../shared/changes.ts';
import { MusterError } from '../../../shared/errors.ts';
import type { Git } from '../../git/git.ts';
import type { Changes } from './changed-files.ts';
import { editsBetween, readBlob } from './content.ts';
import type { StoredComment } from './review-store.ts';

const QUOTED_LINES = 20;
const QUOTED_LINE_LENGTH = 300;

type Place = Pick<ReviewComment, 'line' | 'endLine' | 'isOutdated'>;

/** Where a line went. One that was replaced goes to what replaced it, and one that was deleted to the line above. */
function followLine(line: number, edits: Edit[]): number {
  const edit = edits.findLast(({ oldStart }) => oldStart < line);
  if (!edit) return line;
  const within = line - edit.oldStart;
  const moved =
    within > edit.oldCount ? within - edit.oldCount + edit.newCount : Math.min(within, edit.newCount);
  return Math.max(edit.newStart + moved, 1);
}

export function followLines({ line, endLine }: Place, edits: Edit[]): Place {
  return {
    line: followLine(line, edits),
    endLine: followLine(endLine, edits),
    isOutdated: edits.some(({ oldStart, oldCount }) => oldStart < endLine && oldStart + oldCount >= line),
  };
}

export async function quoteLines(git: Git, blob: string, { line, endLine }: Place): Promise<string> {
  const lines = (await readBlob(git, blob)).toString().split(/\r?\n/);
  if (endLine < line || endLine > lines.length)
    throw new MusterError('INVALID_INPUT', `The file has no lines ${line} to ${endLine}.`);
  return lines
    .slice(line - 1, Math.min(endLine, line - 1 + QUOTED_LINES))
    .map((text) => text.slice(0, QUOTED_LINE_LENGTH))
    .join('\n');
}

async function unchangedFile(git: Git, tree: string, path: string): Promise<ChangedFile> {
  const blob = /^\d+ blob (\w+)/.exec(await git.run(['ls-tree', tree], { paths: [path] }))?.[1];
  return { path, status: 'unchanged', kind: 'text', added: 0, removed: 0, blobs: { old: blob, new: blob } };
}

/** Moves comments to where their lines are now. A file that has comments and no changes is added to the files. */
export async function pinComments(
  git: Git,
  { tree, files: changed }: Changes,
  stored: StoredComment[],
): Promise<{ files: ChangedFile[]; comments: (StoredComment & Place)[] }> {
  const files = [...changed];
  const comments = [];
  const known = new Map<string, Edit[] | undefined>();
  for (const comment of stored) {
    let file = files.find(({ path, oldPath }) => path === comment.path || oldPath === comment.path);
    if (!file) files.push((file = await unchangedFile(git, tree, comment.path)));
    const now = file.blobs[comment.side];
    const key = `${comment.blob} ${now}`;
    // Git drops content that was never committed after some weeks. The comment then stays where it was.
    if (now && !known.has(key))
      known.set(key, await editsBetween(git, comment.blob, now).catch(() => undefined));
    const edits = known.get(key);
    comments.push({
      ...comment,
      path: file.path,
      ...(edits ? followLines(comment, edits) : { isOutdated: true }),
    });
  }
  return { files, comments };
}

export function reviewMessage(comments: ReviewComment[]): string {
  const parts = comments
    .toSorted((a, b) => a.path.localeCompare(b.path) || a.line - b.line)
    .map(({ path, line, endLine, side, quote, text, isOutdated }, index) => {
      const lines = endLine > line ? `${line}-${endLine}` : line;
      const note =
        side === 'old' ? ' (before your change)' : isOutdated ? ' (changed since this comment)' : '';
      return `${index + 1}. ${path}:${lines}${note}\n${quote.replace(/^/gm, '> ')}\n${text}`;
    });
  return ['[Muster review from the user] Please address these comments on your changes.', ...parts].join(
    '\n\n',
  );
}
