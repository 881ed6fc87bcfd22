import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { shell } from '../cli/helpers.ts';
import type { Sandbox } from '../rig/sandbox.ts';

/** Helpers for a sandbox whose tests each make a repository of their own. */
export function inRepositories(sandbox: Sandbox) {
  /** Runs shell lines in a folder. `commit MESSAGE` commits everything. */
  const sh = (folder: string, lines: string) =>
    shell(
      sandbox,
      `set -e; exec 2>&1; commit() { git add -A; git commit -qm "$1"; }; cd "$1"; ${lines}`,
      folder,
    ).trimEnd();

  const repo = (name: string, lines = ':') => {
    const folder = sandbox.project(name);
    sh(folder, `printf '.env\\nnode_modules/\\n*.log\\n' > .gitignore; commit Ignore; ${lines}`);
    return folder;
  };

  /** Adds a shell session in a new worktree, titled after its branch, and returns the worktree's folder. */
  const add = async (folder: string, branch: string, ...flags: string[]) =>
    (await sandbox.json<{ worktree_path: string }>('add', folder, '-c', 'shell', '-w', branch, ...flags))
      .worktree_path;

  /** All that a refusal must leave as it was. */
  const stateOf = (folder: string) =>
    sh(
      folder,
      'git for-each-ref; git worktree list; git status --short --ignored --branch; git diff HEAD; ls -A . .git/*MERGE* 2>&- || :',
    );

  return { sh, repo, add, stateOf };
}

export const read = (...parts: string[]) => readFileSync(join(...parts), 'utf8').trimEnd();
