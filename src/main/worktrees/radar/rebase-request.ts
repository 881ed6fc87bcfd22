import type { Conflict } from '../../../shared/changes.ts';

const NAMED_FILES = 30;

export function rebaseRequest({ with: other, isBase, files }: Conflict): string {
  const more = files.length > NAMED_FILES ? [`and ${files.length - NAMED_FILES} more`] : [];
  const caution = `${other} is another agent's branch: do not change it or its worktree. If the work that conflicts is not committed there yet, stop and say so.`;
  return [
    `[Muster request from the user] Your work conflicts with ${other} in:`,
    ...[...files.slice(0, NAMED_FILES), ...more].map((file) => `- ${file}`),
    `Commit your work, rebase your branch onto ${other}, resolve the conflicts so that both changes keep their intent, and run the tests.`,
    ...(isBase ? [] : [caution]),
  ].join('\n');
}
