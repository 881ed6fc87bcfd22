import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fileOfUrl, fileReferences } from './file-references.ts';

test.each([
  ['see src/app.ts.', 'src/app.ts'],
  ['    at run (/srv/app.js:12:3)', '/srv/app.js', 12, 3],
  ['src/app.ts(4,17): error TS2304', 'src/app.ts', 4, 17],
  ['  File "/my work/main.py", line 9, in <module>', '/my work/main.py', 9],
  ['⏺ Update(docs/read me.md)', 'docs/read me.md'],
  ['app/(shop)/[id]/page.tsx:2', 'app/(shop)/[id]/page.tsx', 2],
  ['~/My\\ Screenshot.png', '~/My Screenshot.png'],
  ['look at @src/日本.ts#L0', 'src/日本.ts', 1],
  ['Makefile:3:all: build', 'Makefile', 3],
])('%s names %s', (text, path, line = undefined, column = undefined) => {
  expect(fileReferences(text)).toContainEqual(expect.objectContaining({ path, line, column }));
});

test('words, numbers and web addresses name no file', () => {
  expect(fileReferences('It took 1.5 s at 12:30. See https://example.com/a.ts')).toEqual([]);
});

test('every reference lies within its line', () => {
  const unit = fc.constantFrom(...'ab./\\ :12()[]"@#L日');
  const isWithin = (text) =>
    fileReferences(text).every(({ start, end, path }) => path && start < end && end <= text.length);
  fc.assert(fc.property(fc.string({ unit, maxLength: 60 }), isWithin), { seed: 1 });
});

test.each([
  ['file://laptop/a%20b.ts', { path: '/a b.ts' }],
  ['file:///a.ts:3:4', { path: '/a.ts', line: 3, column: 4 }],
  ['file:///a.ts#L3', { path: '/a.ts', line: 3 }],
  ['file:///%', undefined],
  ['https://example.com/a.ts', undefined],
])('the link %s', (url, file) => expect(fileOfUrl(url)).toEqual(file));
