import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { pasteText } from '../../src/main/terminals/paste-text.ts';
import { quotePath } from '../../src/renderer/features/terminal/quote-path.ts';

test.each(['bash', 'zsh'])('%s reads a dropped path back as it was', (shell) => {
  const unit = fc.oneof(
    fc.string({ unit: 'binary-ascii', maxLength: 1 }),
    fc.constantFrom('日', '\u202f', '\x9b'),
  );
  const paths = fc
    .sample(fc.string({ unit }), { seed: 1, numRuns: 300 })
    .map((name) => `/${name.replaceAll('\0', '')}`);
  const line = `printf '%s\\0' ${pasteText(paths.map(quotePath).join(' '))}`;
  const printed = execFileSync(shell, ['-c', line], {
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'pipe'],
    env: { PATH: process.env.PATH },
  });
  expect(printed.split('\0').slice(0, -1)).toEqual(paths);
});
