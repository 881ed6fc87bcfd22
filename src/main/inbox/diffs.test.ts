import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { editsOf as codexEdits } from '../agents/codex/edits.ts';
import { editsOf as openCodeEdits } from '../agents/opencode/edits.ts';
import { permissionQuestion } from '../agents/tool-summary.ts';
import { withAskedQuestion, withQuestionOnScreen } from '../sessions/questions.ts';
import { initialStatus } from '../sessions/status.ts';
import { diffsOf } from './diffs.ts';

const folder = mkdtempSync(join(tmpdir(), 'muster-diffs-'));
afterAll(() => rmSync(folder, { recursive: true }));

const write = (name, text) => writeFileSync(join(folder, name), text);
const replace = (path, old, fresh, everywhere?) => ({
  kind: 'replace',
  path,
  replacements: [{ old, new: fresh, everywhere }],
});

async function shown(...edits) {
  return (await diffsOf(edits, folder)).map(({ path, note, lines }) => [
    note ? `${path}: ${note}` : path,
    ...lines
      .filter(({ sign }) => '+-'.includes(sign))
      .map(({ number = '', sign, text }) => number + sign + text),
  ]);
}

test.for([
  ['plain', 'a\nb\nc\n'],
  ['saved with CRLF and a byte order mark', '\uFEFFa\r\nb\r\nc\r\n'],
  ['without a last newline', 'a\nb\nc'],
])('a replacement is placed in a file that is %s', async ([, text]) => {
  write('a.txt', text);
  expect(await shown(replace('a.txt', 'a\nb', 'a\n$&'))).toEqual([['a.txt', '2-b', '2+$&']]);
});

test('each place is shown that a replacement of all would change', async () => {
  write('b.txt', 'x\ny\nx\n');
  expect(await shown(replace('b.txt', 'x', 'z', true))).toEqual([['b.txt', '1-x', '1+z', '3-x', '3+z']]);
  expect(await shown(replace('b.txt', 'x', 'z'))).toEqual([['b.txt', '-x', '+z']]);
});

test('writing over a file shows what is lost, and a path outside the folder is given in full', async () => {
  write('c.txt', 'kept\nlost\n');
  execFileSync('mkfifo', [join(folder, 'pipe')]);
  const paths = ['c.txt', '../muster-no-such-file', 'pipe'];
  expect(await shown(...paths.map((path) => ({ kind: 'write', path, content: 'kept\n' })))).toEqual([
    ['c.txt', '2-lost'],
    [`${join(tmpdir(), 'muster-no-such-file')}: New file`, '1+kept'],
    ['pipe: Replaces a file that cannot be shown', '1+kept'],
  ]);
});

test('a patch is shown file by file, unless it holds a line that would be left out', async () => {
  write('d.txt', 'gone\n');
  const body =
    '*** Update File: a.txt\n*** Move to: z.txt\n@@ main\n-a\n+b\n*** Add File: n.txt\n+new\n*** Delete File: d.txt';
  expect(await shown(...codexEdits(`*** Begin Patch\n${body}\n*** End Patch\n`))).toEqual([
    ['a.txt: Moved to z.txt', '-a', '+b'],
    ['n.txt: New file', '1+new'],
    ['d.txt: Deleted', '1-gone'],
  ]);
  expect(codexEdits(`*** Begin Patch\n${body}\n  *** Delete File: x\n*** End Patch`)).toBeUndefined();
  const files = [
    { filePath: 'a.txt', type: 'update', patch: '--- a\n+++ a\n@@ -7,1 +7,1 @@\n--- x\n+++ y\n' },
  ];
  expect(await shown(...openCodeEdits({ files }))).toEqual([['a.txt', '7--- x', '7+++ y']]);
});

test('the lines that are shown turn the old file into the new one', async () => {
  const lines = fc.array(fc.constantFrom('a', 'b', '', '+', '-- c', '@@ -1 +1 @@', '\\ d'), {
    maxLength: 15,
  });
  const text = (all) => all.map((line) => `${line}\n`).join('');
  const property = fc.asyncProperty(lines, lines, async (before, after) => {
    write('e.txt', text(before));
    const [diff] = await diffsOf([{ kind: 'write', path: 'e.txt', content: text(after) }], folder);
    const of = (sign) => diff.lines.filter((line) => line.sign === sign);
    const result = before.filter((_, index) => !of('-').some(({ number }) => number === index + 1));
    for (const line of of('+')) result.splice(line.number - 1, 0, line.text);
    expect(result).toEqual(after);
  });
  await fc.assert(property, { seed: 1 });
});

test('of two edits to one file, the one that the dialog shows is the one that is asked for', () => {
  const asked = (to) => permissionQuestion('Edit', { file_path: '/a.ts' }, [replace('/a.ts', 'old', to)]);
  const told = ['one', 'two'].map(asked).reduce(withAskedQuestion, { ...initialStatus(0), phase: 'waiting' });
  for (const to of ['one', 'two']) {
    const onScreen = { kind: 'permission', summary: 'Edit file', detail: `a.ts\n1 -old\n1 +${to}` };
    const { question } = withQuestionOnScreen(told, onScreen);
    expect([question.edits, question.id === told.question.id]).toEqual([asked(to).edits, to === 'two']);
  }
});
