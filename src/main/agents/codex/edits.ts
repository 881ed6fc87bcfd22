import type { ProposedEdit } from '../../../shared/edit.ts';

const HEADING = /^\*\*\* (Add|Update|Delete) File: (.+)$/;
const FRAME = /^\*\*\* (Begin Patch|End Patch|End of File)$/;
const MOVE = /^\*\*\* Move to: (.+)$/;

/** The edits of a patch, or nothing if a line of it has no place in them: the patch itself is then shown. */
export function editsOf(patch: string): ProposedEdit[] | undefined {
  const edits: ProposedEdit[] = [];
  for (const line of patch.trim().split(/\r?\n/)) {
    const edit = edits.at(-1);
    const [, action, path = ''] = HEADING.exec(line.trimEnd()) ?? [];
    const movedTo = MOVE.exec(line.trimEnd())?.[1];
    if (action === 'Add') edits.push({ kind: 'write', path, content: '' });
    else if (action === 'Update') edits.push({ kind: 'patch', path, hunks: '' });
    else if (action === 'Delete') edits.push({ kind: 'delete', path });
    else if (FRAME.test(line.trimEnd())) continue;
    else if (edit?.kind === 'write' && line.startsWith('+')) edit.content += `${line.slice(1)}\n`;
    else if (edit?.kind === 'patch' && movedTo) edit.movedTo = movedTo;
    else if (edit?.kind === 'patch' && /^([+-]|@@| (?!\s*\*\*\* )|$)/.test(line)) edit.hunks += `${line}\n`;
    else return undefined;
  }
  return edits;
}
