import { lstatSync, mkdtempSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { editUserFile } from './user-file.ts';

function scratch(content, mode) {
  const folder = mkdtempSync(join(tmpdir(), 'muster-file-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const path = join(folder, 'file');
  if (content !== undefined) writeFileSync(path, content, { mode });
  return path;
}
const append = (text = '') => `${text}new\n`;

test.each([
  ['\uFEFFa\r\nb\r\n', '\uFEFFa\r\nb\r\nnew\r\n'],
  ['a\r\nb\n', 'a\r\nb\nnew\n'],
  ['', 'new\n'],
  [undefined, 'new\n'],
])('%j keeps its mark and line ends', (before, after) => {
  const path = scratch(before);
  expect(editUserFile(path, append)).toBe(true);
  expect(readFileSync(path, 'utf8')).toBe(after);
});

test.each([0o600, 0o644])('a link and the mode %o are kept', (mode) => {
  const target = scratch('a\n', mode);
  symlinkSync(target, `${target}.link`);
  editUserFile(`${target}.link`, append);
  expect(lstatSync(`${target}.link`).isSymbolicLink()).toBe(true);
  expect([readFileSync(target, 'utf8'), statSync(target).mode & 0o777]).toEqual(['a\nnew\n', mode]);
});

test('a file that stays the same is not written', () => {
  const path = scratch('a\r\n');
  const { ino } = statSync(path);
  expect([editUserFile(path, (text) => text), statSync(path).ino]).toEqual([false, ino]);
});

test('what another program writes meanwhile is not lost', () => {
  const path = scratch('a\n');
  editUserFile(path, (text) => {
    if (text === 'a\n') writeFileSync(path, 'theirs\n');
    return append(text);
  });
  expect(readFileSync(path, 'utf8')).toBe('theirs\nnew\n');
});

test('a refusal names the file and the cause, and changes nothing', () => {
  const latin1 = Buffer.from('caf\xe9', 'latin1');
  const path = scratch(latin1);
  expect(() => editUserFile(path, append)).toThrow(`Cannot change ${path}: it is not UTF-8 text.`);
  expect(readFileSync(path)).toEqual(latin1);
  expect(() => editUserFile(scratch('a'), () => 'a'.repeat(2 ** 21), { maxBytes: 2 ** 20 })).toThrow('1 MB');
  symlinkSync(`${path}.gone`, `${path}.link`);
  expect(() => editUserFile(`${path}.link`, append)).toThrow('a link to a missing file');
});
