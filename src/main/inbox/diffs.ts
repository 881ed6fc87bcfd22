import { readFile, stat } from 'node:fs/promises';
import { isAbsolute, relative, resolve } from 'node:path';
import { diffLines, structuredPatch } from 'diff';
import type { DiffLine, FileDiff, ProposedEdit } from '../../shared/edit.ts';
import { errorCode, expandHome } from '../system/files.ts';

const MAX_FILE_BYTES = 2_000_000;
/** The engine's thread is held no longer than this. After it, all old lines are shown as replaced. */
const COMPARE_MS = 40;
const HUNK = /^@@(?: -(\d+)(?:,\d+)? \+(\d+)(?:,\d+)? @@)? ?(.*)/;

type Replacements = Extract<ProposedEdit, { kind: 'replace' }>['replacements'];
type Change = Omit<FileDiff, 'path'>;

/** Null if there is no such file, and undefined if it is no text that can be read. */
async function textOf(path: string): Promise<string | null | undefined> {
  try {
    const info = await stat(path);
    const text = info.isFile() && info.size <= MAX_FILE_BYTES ? await readFile(path, 'utf8') : undefined;
    return text?.includes('\0') ? undefined : text;
  } catch (error) {
    return errorCode(error) === 'ENOENT' ? null : undefined;
  }
}

const linesOf = (text: string): string[] => (text === '' ? [] : text.replace(/\n$/, '').split('\n'));
const normalised = (text: string): string => text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');
const signed = (sign: DiffLine['sign'], text: string): string[] => linesOf(text).map((line) => sign + line);

function readHunks(hunks: string[]): DiffLine[] {
  let next: { old: number; new: number } | undefined;
  return hunks.flatMap((line): DiffLine | [] => {
    const [heading, old, fresh, text = ''] = HUNK.exec(line) ?? [];
    if (heading) {
      next = old ? { old: Number(old), new: Number(fresh) } : undefined;
      return { sign: '@', text };
    }
    if (line.startsWith('\\ ')) return [];
    const sign = line[0] === '+' || line[0] === '-' ? line[0] : ' ';
    const number = sign === '-' ? next?.old : next?.new;
    if (next && sign !== '+') next.old++;
    if (next && sign !== '-') next.new++;
    return { sign, text: line.slice(1), number };
  });
}

function compare(before: string, after: string): DiffLine[] {
  const patch = structuredPatch('', '', before, after, '', '', { context: 3, timeout: COMPARE_MS });
  if (!patch) return readHunks(['@@ -1 +1 @@', ...signed('-', before), ...signed('+', after)]);
  return readHunks(
    patch.hunks.flatMap((hunk) => [`@@ -${hunk.oldStart} +${hunk.newStart} @@`, ...hunk.lines]),
  );
}

/** Nothing unless each old text is there, and in one place: agents have looser rules of their own for the rest. */
function replaced(text: string, replacements: Replacements): string | undefined {
  let result = text;
  for (const one of replacements) {
    const parts = one.old === '' ? [] : result.split(normalised(one.old));
    if (parts.length < 2 || (parts.length > 2 && !one.everywhere)) return undefined;
    result = parts.join(normalised(one.new));
  }
  return result;
}

/** Replacements by themselves, without the file around them. */
function unplaced(replacements: Replacements): Change {
  const hunks = replacements.flatMap(({ old, new: fresh }) => {
    const [before, after] = [normalised(old), normalised(fresh)];
    const parts = diffLines(before, after, { timeout: COMPARE_MS });
    const lines = parts?.flatMap(({ added, removed, value }) =>
      signed(added ? '+' : removed ? '-' : ' ', value),
    );
    return ['@@', ...(lines ?? [...signed('-', before), ...signed('+', after)])];
  });
  const note = replacements.some(({ everywhere }) => everywhere) ? 'Wherever it occurs' : undefined;
  return { note, lines: readHunks(hunks) };
}

async function changeOf(edit: ProposedEdit, path: string): Promise<Change> {
  if (edit.kind === 'patch') {
    const note = edit.movedTo && `Moved to ${edit.movedTo}`;
    return { note, lines: readHunks(linesOf(normalised(edit.hunks))) };
  }
  const text = await textOf(path);
  const before = normalised(text ?? '');
  if (edit.kind === 'delete') return { note: 'Deleted', lines: compare(before, '') };
  if (edit.kind === 'write') {
    const note =
      text === null ? 'New file' : text === undefined ? 'Replaces a file that cannot be shown' : undefined;
    return { note, lines: compare(before, normalised(edit.content)) };
  }
  const after = replaced(before, edit.replacements);
  return after === undefined ? unplaced(edit.replacements) : { lines: compare(before, after) };
}

/** A path outside `folder` is given in full, so that it stands out. */
export function diffsOf(edits: ProposedEdit[], folder: string): Promise<FileDiff[]> {
  return Promise.all(
    edits.map(async (edit) => {
      const path = resolve(folder, expandHome(edit.path));
      const inside = relative(folder, path);
      const isInside = inside !== '' && !/^\.\.(\/|$)/.test(inside) && !isAbsolute(inside);
      return { path: isInside ? inside : path, ...(await changeOf(edit, path)) };
    }),
  );
}
