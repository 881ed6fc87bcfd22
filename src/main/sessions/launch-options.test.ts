import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { withConfiguredVariables } from './launch-options.ts';

function variablesOf(text) {
  const folder = mkdtempSync(join(tmpdir(), 'muster-env-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, '.env'), text);
  return withConfiguredVariables({}, [{ env_file: '.env' }], {}, folder);
}

test.for(['\n', '\r\n', '\r'])('an env file with a BOM and %j line ends gives all its variables', (end) => {
  const text = ['\uFEFF# keys', 'A=one', 'export B="two wörds"', "C='$HOME'"].join(end);
  expect(variablesOf(text)).toEqual({ A: 'one', B: 'two wörds', C: '$HOME' });
});

test('an env file that expects a variable to be expanded is refused', () => {
  expect(() => variablesOf('A=one\nPATH=$PATH:/opt/bin\n')).toThrow('sets PATH with "$"');
});

test.each([
  ['source ~/.other.env', 'is not NAME=value'],
  ['TOKEN: abc', 'is not NAME=value'],
  ['PASSWORD=ab#cd', 'single quotes'],
  ['PASSWORD="ab\\"cd"', 'single quotes'],
  ['PASSWORD="ab', 'single quotes'],
  ['TOKEN\u00a0=abc', 'no-break'],
  [Buffer.from('CITY=Köln', 'latin1'), 'not UTF-8'],
])('an env file with the line %s is refused, where it would be misread', (line, cause) => {
  const text = Buffer.concat([
    Buffer.from("A='x\n#y' # note\n\n"),
    Buffer.from(line),
    Buffer.from('\nB=2\n'),
  ]);
  expect(() => variablesOf(text)).toThrow(new RegExp(`line 4: .*${cause}`));
});
