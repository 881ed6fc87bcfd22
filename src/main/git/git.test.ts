import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { Git, operand } from './git.ts';
import { listWorktrees, repositoryOf } from './repository.ts';
import { snapshot } from './snapshot.ts';

const home = realpathSync(mkdtempSync(join(tmpdir(), 'muster-git-')));
const env = {
  PATH: process.env.PATH!,
  HOME: home,
  EDITOR: 'vi',
  GIT_SSH_COMMAND: 'ssh -v',
  GIT_CONFIG_COUNT: '1',
  GIT_CONFIG_KEY_0: 'credential.helper',
  GIT_CONFIG_VALUE_0: 'cache',
};
afterAll(() => rmSync(home, { recursive: true }));

function repository(name: string, script: string): Git {
  const folder = join(home, name);
  mkdirSync(folder);
  const commit = 'commit() { git add -A; git -c user.name=a -c user.email=a@b commit -qm work; }';
  execFileSync('sh', ['-ec', `${commit}; git init -qb main; ${script}`], { cwd: folder, env, stdio: 'pipe' });
  return new Git(folder, { ...env, GIT_DIR: '/nowhere' });
}

test('tells a checkout, a linked worktree, a bare repository and a plain folder apart', async () => {
  const git = repository(
    'é x',
    'touch a; commit; git worktree add -q ../linked; git clone -q --bare . ../b.git',
  );
  const root = git.folder;
  expect(await repositoryOf(git)).toMatchObject({ root, checkout: root, isLinked: false });
  expect(await repositoryOf(git.at(join(home, 'linked')))).toMatchObject({ root, isLinked: true });
  const bare = join(home, 'b.git');
  expect(await repositoryOf(git.at(bare))).toMatchObject({ root: bare, checkout: undefined });
  expect(await repositoryOf(git.at(home))).toBeUndefined();
  expect((await listWorktrees(git)).map(({ branch }) => branch)).toEqual(['main', 'linked']);
});

test('a snapshot holds edited, untracked and hidden work, and leaves the index alone', async () => {
  const git = repository(
    'work',
    'echo 1 | tee a hidden; echo .env > .gitignore; commit; git update-index --assume-unchanged hidden; ' +
      'echo 2 | tee a hidden ./-new .env; git init -q nested',
  );
  const index = readFileSync(join(git.folder, '.git/index'));
  const changed = async (thorough: boolean) =>
    git.run(['diff', '--name-only', 'HEAD', (await snapshot(git, { thorough })).commit]);
  expect(await changed(false)).toBe('-new\na');
  expect(await changed(true)).toBe('-new\na\nhidden');
  expect(readFileSync(join(git.folder, '.git/index'))).toEqual(index);
});

test('takes a snapshot before the first commit', async () => {
  const git = repository('empty', ':');
  writeFileSync(join(git.folder, 'a'), 'text');
  expect(await git.run(['show', `${(await snapshot(git)).commit}:a`])).toBe('text');
});

test('keeps text from being an option or a pattern, and names what failed', async () => {
  const git = repository('text', 'touch "*" a; commit');
  expect(await git.run(['ls-files'], { paths: ['*'] })).toBe('*');
  expect(() => operand('--all')).toThrow('begins with a dash');
  await expect(git.run(['show', 'nothing'])).rejects.toThrow(/^git show failed in .*nothing/);
  await expect(new Git(git.folder, { PATH: home }).run(['status'])).rejects.toThrow('not found on your PATH');
});
