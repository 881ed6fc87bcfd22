import type { AskFirst } from '../adapter.ts';
import { positionsOfFlags } from '../flags.ts';

export const ASK_FIRST_ARGS = ['--permission-mode', 'manual'];

export const bypassArgs = (userArgs: string[]): number[] =>
  positionsOfFlags(
    userArgs,
    ['--permission-mode'],
    ['--dangerously-skip-permissions', '--allow-dangerously-skip-permissions'],
  );

/** A rule's path is a gitignore pattern, and absolute only with two slashes. */
const editRule = (path: string): string => `Edit(/${path.replace(/[\\*?[\]]/g, '\\$&')})`;

export function askingPermissions({ conductor }: AskFirst, users: { allow?: string[] } = {}): object {
  const ours = conductor ? ['Bash(muster *)', ...conductor.notes.map(editRule)] : [];
  // A wrapper may pass a bypass flag that Muster cannot see.
  return { ...users, allow: [...(users.allow ?? []), ...ours], disableBypassPermissionsMode: 'disable' };
}
