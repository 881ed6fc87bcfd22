import type { Edit, ReviewComment, Side } from '../../../shared/changes.ts';

const CONTEXT_LINES = 3;

/** Line numbers are from 1. A changed line has both only in a split diff. */
export interface LineRow {
  kind: 'same' | 'changed';
  old?: number;
  new?: number;
  /** The line on the other side that it replaced, or that replaced it. */
  partner?: number;
}

export type Row =
  | LineRow
  /** `run` is the old line at which its stretch of unchanged lines begins. */
  | { kind: 'gap'; run: number; start: number; count: number }
  | { kind: 'comment'; comment: ReviewComment };

export interface RowSource {
  oldCount: number;
  edits: Edit[];
  comments: ReviewComment[];
  split: boolean;
  /** The runs that the user has unfolded. */
  unfolded: number[];
}

export const isLine = (row: Row | undefined): row is LineRow =>
  row?.kind === 'same' || row?.kind === 'changed';

export function keyOf(row: Row): string {
  if (row.kind === 'comment') return row.comment.id;
  if (row.kind === 'gap') return `gap ${row.start}`;
  return row.old ? `old ${row.old}` : `new ${row.new}`;
}

export function linesOf(text: string): string[] {
  return text === '' ? [] : text.replace(/\n$/, '').split('\n');
}

export function buildRows({ oldCount, edits, comments, split, unfolded }: RowSource): Row[] {
  const rows: Row[] = [];
  const unplaced = new Set(comments);
  const isNearComment = (lines: Record<Side, number>): boolean =>
    comments.some(({ side, line, endLine }) => lines[side] >= line - 1 && lines[side] <= endLine + 1);

  function add(row: LineRow): void {
    rows.push(row);
    for (const comment of unplaced)
      if (row[comment.side] === comment.endLine && unplaced.delete(comment))
        rows.push({ kind: 'comment', comment });
  }

  function addUnchanged(
    from: number,
    to: number,
    shift: number,
    [isAfterEdit, isBeforeEdit]: boolean[],
  ): void {
    const isOpen = unfolded.includes(from) || (edits.length > 0 && to - from <= CONTEXT_LINES * 2 + 1);
    for (let old = from + 1; old <= to; old++) {
      const lines = { old, new: old + shift };
      const isContext =
        (isAfterEdit && old - from <= CONTEXT_LINES) || (isBeforeEdit && to - old < CONTEXT_LINES);
      const last = rows.at(-1);
      if (isOpen || isContext || isNearComment(lines)) add({ kind: 'same', ...lines });
      else if (last?.kind === 'gap') last.count++;
      else rows.push({ kind: 'gap', run: from, start: old, count: 1 });
    }
  }

  function addEdit(edit: Edit): void {
    const line = (side: Side, index: number): number | undefined =>
      index < edit[`${side}Count`] ? edit[`${side}Start`] + index + 1 : undefined;
    if (split) {
      for (let index = 0; index < Math.max(edit.oldCount, edit.newCount); index++)
        add({ kind: 'changed', old: line('old', index), new: line('new', index) });
      return;
    }
    for (let index = 0; index < edit.oldCount; index++)
      add({ kind: 'changed', old: line('old', index), partner: line('new', index) });
    for (let index = 0; index < edit.newCount; index++)
      add({ kind: 'changed', new: line('new', index), partner: line('old', index) });
  }

  let [done, shift] = [0, 0];
  for (const [index, edit] of edits.entries()) {
    addUnchanged(done, edit.oldStart, shift, [index > 0, true]);
    addEdit(edit);
    done = edit.oldStart + edit.oldCount;
    shift += edit.newCount - edit.oldCount;
  }
  addUnchanged(done, oldCount, shift, [edits.length > 0, false]);
  // A comment whose lines are gone still has to be seen, to be resolved.
  return [...[...unplaced].map((comment): Row => ({ kind: 'comment', comment })), ...rows];
}
