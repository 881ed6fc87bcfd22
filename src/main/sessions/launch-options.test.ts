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
