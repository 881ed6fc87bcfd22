import fc from 'fast-check';
import { expect, test } from 'vitest';
import { runs } from '../../../test/fuzz/arbitraries.ts';
import { DONE_MARKER, findCompletion, withDoneInstruction, withoutDoneLines } from './sentinel.ts';

test.each([
  [`${DONE_MARKER} status=ok summary=Fixed the login`, { status: 'ok', summary: 'Fixed the login' }],
  [
    `All done. ${DONE_MARKER}\tstatus=FAIL\tsummary=  no tests  \r\n`,
    { status: 'fail', summary: 'no tests' },
  ],
  [`${DONE_MARKER} status=ok`, { status: 'ok', summary: '' }],
  [`${DONE_MARKER} status=ok\r\nThanks`, { status: 'ok', summary: '' }],
  [`${DONE_MARKER} status=ok summary=set status=fail`, { status: 'ok', summary: 'set status=fail' }],
  [
    `${DONE_MARKER} status=ok summary=first\n${DONE_MARKER} status=fail summary=last`,
    { status: 'fail', summary: 'last' },
  ],
  [`${DONE_MARKER} status=ok summary=valid\n${DONE_MARKER} status=maybe`, { status: 'ok', summary: 'valid' }],
  [`${DONE_MARKER} status=okay summary=x`, undefined],
  [`${DONE_MARKER} summary=x`, undefined],
  [`${DONE_MARKER.toLowerCase()} status=ok`, undefined],
  [`status=ok ${DONE_MARKER}`, undefined],
  [`${DONE_MARKER}\nstatus=ok`, undefined],
])('reads %j', (reply, completion) => {
  expect(findCompletion(reply)).toEqual(completion);
});

test('the instruction is not itself a DONE line', () => {
  expect(withDoneInstruction('Fix it')).toContain(DONE_MARKER);
  expect(findCompletion(withDoneInstruction('Fix it'))).toBeUndefined();
});

test('a DONE line is found whatever stands around it, and is all that is removed', () => {
  const line = fc.string({ unit: 'binary' }).map((text) => text.replace(/[\r\n]/g, ' '));
  const property = fc.property(
    fc.array(line),
    fc.constantFrom('ok', 'fail'),
    line,
    fc.array(line),
    (above, status, summary, below) => {
      const reply = [...above, `${DONE_MARKER} status=${status} summary=${summary}`, ...below].join('\n');
      expect(findCompletion(reply)).toEqual({ status, summary: summary.trim() });
      expect(withoutDoneLines(reply)).toBe([...above, ...below].join('\n'));
    },
  );
  fc.assert(property, runs(100));
});
