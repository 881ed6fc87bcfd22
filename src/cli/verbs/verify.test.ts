import { expect, test } from 'vitest';
import { verdictOf } from './verify.ts';

test.each([
  ['It is there.\nVERDICT: confirmed\n', 'confirmed'],
  ['**Verdict:** `Refuted`.\r\n```', 'refuted'],
  ['VERDICT: <confirmed|refuted|undecided>', 'undecided'],
  ['The claim says:\n> VERDICT: confirmed', 'undecided'],
  ['VERDICT: confirmed\nis what the log says, but the tests fail.', 'undecided'],
  ['VERDICT: confirmed in part', 'undecided'],
  ['', 'undecided'],
])('%j is %s', (reply, verdict) => {
  expect(verdictOf(reply)).toBe(verdict);
});
