import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Sandbox } from '../rig/sandbox.ts';

export const numbered = (count: number, word = 'line') =>
  Array.from({ length: count }, (_, index) => `${word} ${index + 1}\n`).join('');

export const PIXEL = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==',
  'base64',
);

/** A checkout, as a user or an agent works in it. */
export function checkoutAt(sandbox: Sandbox, path: string) {
  const sh = (line: string) =>
    execFileSync('sh', ['-ec', line], {
      cwd: path,
      env: sandbox.env,
      encoding: 'utf8',
      stdio: 'pipe',
    }).trimEnd();
  const read = (file: string) => readFileSync(join(path, file), 'utf8');
  function write(files: Record<string, string | Buffer>) {
    for (const [file, content] of Object.entries(files)) {
      mkdirSync(dirname(join(path, file)), { recursive: true });
      writeFileSync(join(path, file), content);
    }
  }
  return {
    path,
    sh,
    read,
    write,
    replace: (file: string, from: string, to: string) => write({ [file]: read(file).replace(from, to) }),
    commit: () => sh('git add -A; git commit -qm work'),
  };
}

/** A repository with these files committed, and a session of the same name in it. */
export async function repoWithSession(sandbox: Sandbox, name: string, files = {}, command = 'shell') {
  const repo = checkoutAt(sandbox, sandbox.project(name));
  repo.write({ 'a.txt': numbered(30), ...files });
  repo.commit();
  await sandbox.call('session.add', { title: name, path: repo.path, command });
  return repo;
}

/** Has git note in a file each time that Muster runs it, and returns what reads them. Call it before the engine starts. */
export function logGitRuns(sandbox: Sandbox) {
  const log = join(sandbox.root, 'git.log');
  writeFileSync(log, '');
  sandbox.script('git', `[ -z "$GIT_OPTIONAL_LOCKS" ] || echo "$PWD $*" >> '${log}'; exec /usr/bin/git "$@"`);
  return () => readFileSync(log, 'utf8').split('\n').slice(0, -1);
}

/** A session in a new worktree of `repo`, with its branch's name as its title. */
export async function worktreeWithSession(
  sandbox: Sandbox,
  repo: { path: string },
  branch: string,
  command = 'shell',
) {
  const { path } = await sandbox.call('session.add', {
    title: branch,
    path: repo.path,
    command,
    worktree: { branch },
  });
  return checkoutAt(sandbox, path);
}
