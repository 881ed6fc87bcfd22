import { join } from 'node:path';
import { expect, test } from 'vitest';
import { promptsIn, standInConfig } from '../rig/stand-in.ts';
import { sharedSandbox } from '../rig/test-sandbox.ts';
import { numbered, repoWithSession } from './repo.ts';

const sandbox = sharedSandbox();
const log = join(sandbox.root, 'prompts');
sandbox.writeConfig(standInConfig({ log }));
const { call } = sandbox;
const list = async (session) => (await call('changes.list', { session, scope: 'base' }))!;

async function comment(session, line, endLine, text, side = 'new') {
  const { path, blobs } = (await list(session)).files[0]!;
  await call('comment.add', { session, path, side, blob: blobs[side], line, endLine, text });
}

test('a comment follows its lines through edits, a rename, a revert and a restart, until it is resolved', async () => {
  const repo = await repoWithSession(sandbox, 'pinned');
  const place = async () =>
    (await list('pinned')).comments.map(
      (at) => `${at.path}:${at.line}-${at.endLine}${at.isOutdated ? ' outdated' : ''}`,
    );
  repo.replace('a.txt', 'line 10\n', 'ten\n');
  await comment('pinned', 10, 11, 'Why?');
  repo.replace('a.txt', 'line 1\n', 'a\nb\nc\n');
  expect(await place()).toEqual(['a.txt:12-13']);
  repo.sh('mv a.txt b.txt');
  expect(await place()).toEqual(['b.txt:12-13']);
  repo.sh('rm b.txt');
  repo.write({ 'a.txt': numbered(30) });
  await sandbox.json('shutdown');
  expect(await place()).toEqual(['a.txt:10-11 outdated']);
  const { files, comments } = await list('pinned');
  expect(files).toMatchObject([{ path: 'a.txt', status: 'unchanged' }]);

  await call('session.start', { session: 'pinned' });
  await expect(call('comment.send', { session: 'pinned' })).rejects.toThrow('No agent runs');
  await call('comment.resolve', { session: 'pinned', id: comments[0]!.id });
  expect(await list('pinned')).toMatchObject({ files: [], comments: [] });
});

test('comments go to the agent once, as one message with the lines as they are now', async () => {
  const session = 'sent';
  const repo = await repoWithSession(sandbox, session, {}, 'stand-in');
  repo.replace('a.txt', 'line 5\n', 'five \x1b[201~\n');
  await comment(session, 5, 6, '!Use a number');
  await comment(session, 2, 2, 'Keep this', 'old');
  await expect(call('comment.send', { session })).rejects.toThrow('is not running');
  await call('session.start', { session });
  repo.replace('a.txt', 'line 1\n', 'zero\nline 1\n');

  expect(await call('comment.send', { session })).toEqual({ count: 2 });
  await expect(call('comment.send', { session })).rejects.toThrow('no comment to send');
  await expect
    .poll(() => promptsIn(log))
    .toEqual([
      '[Muster review from the user] Please address these comments on your changes.\n\n' +
        '1. a.txt:2 (before your change)\n> line 2\nKeep this\n\n' +
        '2. a.txt:6-7\n> five [201~\n> line 6\n!Use a number',
    ]);
  await call('comment.edit', { session, id: (await list(session)).comments[0]!.id, text: 'Use 5' });
  expect((await list(session)).comments.map(({ isSent }) => isSent)).toEqual([false, true]);
});
