import type { ProposedEdit } from '../../shared/edit.ts';

/** Edits are stored with a session's status. One that is larger is for the user to judge in the terminal. */
const MAX_EDIT_LENGTH = 1_000_000;

/** The fields by which a question carries its edits. */
export function withEdits(edits: ProposedEdit[] | undefined): { edits?: ProposedEdit[]; isTooLarge?: true } {
  if (!edits?.length) return {};
  return JSON.stringify(edits).length > MAX_EDIT_LENGTH ? { isTooLarge: true } : { edits };
}

/** The edit that a unified diff of one file stands for. */
export function editOfDiff(path: string, diff: string, movedTo?: string): ProposedEdit {
  const start = diff.search(/^@@ /m);
  return { kind: 'patch', path, hunks: start < 0 ? '' : diff.slice(start), movedTo };
}

function linesOnlyIn(text: string, other: string, sign: string): string[] {
  const shared = new Set(other.split('\n'));
  return text.split('\n').flatMap((line) => (shared.has(line) ? [] : sign + line));
}

/** What a dialog is likely to show of an edit, by which it is told from another to the same file. */
export function telltaleLines(edit: ProposedEdit): string[] {
  switch (edit.kind) {
    case 'replace':
      return edit.replacements.flatMap((one) => [
        ...linesOnlyIn(one.old, one.new, '-'),
        ...linesOnlyIn(one.new, one.old, '+'),
      ]);
    case 'write':
      return edit.content.split('\n');
    case 'patch':
      return edit.hunks.split('\n').filter((line) => /^[+-]/.test(line));
    case 'delete':
      return [];
  }
}
