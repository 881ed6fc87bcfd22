import { existsSync, readdirSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sharedSandbox } from '../rig/test-sandbox.ts';
import { claudeRecords, deckShare, SHARED_ID, writeShare } from './share-file.ts';

const sandbox = sharedSandbox();
const path = sandbox.project('app');
const projects = join(sandbox.home, '.claude', 'projects');
const transcripts = () =>
  readdirSync(projects, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.jsonl'))
    .map((name) => join(projects, name));
const receive = async (content: Parameters<typeof writeShare>[1]) =>
  (await sandbox.call('share.import', { file: writeShare(sandbox.home, content), path, start: false }))
    .session;

test.each([
  ['cut short', JSON.stringify(deckShare()).slice(0, -40), /is cut short/],
  ['Markdown', '# Login bug\n', /is a Markdown export/],
  ['edited badly', '{\n"version": "1.0",\n}', /is not valid JSON.*line 3/],
  ['in UTF-16', Buffer.from(JSON.stringify(deckShare()), 'utf16le'), /is not UTF-8 text/],
  ['of another kind', { name: 'package' }, /is not a share file.*"version"/],
  ['of a later version', deckShare({ version: '2.0' }), /"version" must be 1\.0/],
  [
    'without a conversation',
    deckShare({ messages: [null, { type: 'mode' }] }),
    /holds no Claude Code conversation/,
  ],
  ['nested too deep', '['.repeat(101), /nests more than 100 deep/],
])('a file that is %s is refused, and nothing is written', async (_, content, cause) => {
  await expect(receive(content)).rejects.toThrow(cause);
  expect(existsSync(projects)).toBe(false);
  expect(await sandbox.call('session.list', {})).toEqual([]);
});

test('a file past the size limit is refused unread', async () => {
  const file = writeShare(sandbox.home, '');
  truncateSync(file, 201 * 1024 * 1024);
  await expect(sandbox.call('share.inspect', { file })).rejects.toThrow(/larger than the 200 MB/);
});

test('an import that cannot be started leaves nothing behind', async () => {
  const { code, stderr } = await sandbox.muster(['session', 'import', writeShare(sandbox.home, deckShare())]);
  expect([code, stderr]).toEqual([1, expect.stringContaining('Claude Code is not installed')]);
  expect(transcripts()).toEqual([]);
});

test("agent-deck's file imports as Windows saves it, and a second import leaves the first as it is", async () => {
  const first = await receive(`\ufeff${JSON.stringify(deckShare(), null, 2).replaceAll('\n', '\r\n')}`);
  expect(first).toMatchObject({ title: 'Imported: Login bug', tool: 'claude', conversationId: SHARED_ID });
  const [transcript = ''] = transcripts();
  const before = readFileSync(transcript, 'utf8');

  const second = await receive(deckShare());
  expect(second.title).toBe('Imported: Login bug (2)');
  expect(second.conversationId).not.toBe(SHARED_ID);
  expect(readFileSync(transcript, 'utf8')).toBe(before);
  expect((await sandbox.call('session.lastReply', { session: second.id })).text).toBe(
    'The cookie expires too early.',
  );
});

test("a file's id, paths and extra fields decide neither where it is written nor how it runs", async () => {
  const before = transcripts();
  const theirs = {
    id: '../../settings',
    title: 'a\n\x1b[31mb',
    original_project: '../..',
    command: 'sh',
    account: 'x',
  };
  const session = await receive(
    deckShare({ session: theirs, extra_args: ['--dangerously-skip-permissions'] }),
  );
  expect(session).toMatchObject({ title: 'Imported: a b', path, tool: 'claude' });
  expect([session.command, session.extraArgs]).toEqual([undefined, undefined]);
  expect(transcripts().filter((one) => !before.includes(one))).toEqual([
    join(projects, path.replace(/\W|_/g, '-'), `${session.conversationId}.jsonl`),
  ]);
  expect(readdirSync(join(sandbox.home, '.claude'))).toEqual(['projects']);
});

test('an export to a .md file is Markdown, and replaces a file only when told to', async () => {
  const args = ['session', 'export', 'Imported: Login bug', '-o', 'notes.md'];
  expect((await sandbox.muster(args)).stdout).toMatch(
    /^Exported 1 prompt to ~\/notes\.md\.\nMasked:\n {2}home path +1\n/,
  );
  expect(readFileSync(join(sandbox.home, 'notes.md'), 'utf8')).toBe(
    '# Imported: Login bug\n\nClaude Code · ~/app · 2026-10-02\n\n' +
      '## User\n\nWhy does the login fail?\n\n## Claude Code\n\nThe cookie expires too early.\n',
  );
  expect((await sandbox.muster(args)).stderr).toContain('already exists');
  expect((await sandbox.muster([...args, '--force'])).code).toBe(0);
});

test('a session without a conversation says why it cannot be exported', async () => {
  const exportOf = async (command: string, format?: 'json') =>
    sandbox.call('share.export', {
      session: (await sandbox.call('session.add', { path, command })).id,
      format,
    });
  await expect(exportOf('shell')).rejects.toThrow(/keeps no conversation/);
  await expect(exportOf('claude')).rejects.toThrow(/Nothing has been said/);
  await expect(exportOf('codex', 'json')).rejects.toThrow(/Export it as Markdown/);
});

test('an export of a stopped session masks what [shell] sets, also when a part of that fails', async () => {
  writeFileSync(join(sandbox.home, 'all.env'), 'DEPLOY_TOKEN=sword$(echo fish)\n');
  sandbox.writeConfig('[shell]\nenv_files = ["~/all.env"]\ninit_script = "false"\n');
  const { id } = await receive(deckShare({ messages: claudeRecords(['What is it?', 'It is swordfish.']) }));
  const { stdout } = await sandbox.muster(['session', 'export', id, '-o', '-']);
  expect(stdout).toContain('It is [REDACTED].');
  expect(stdout).not.toContain('swordfish');
});
