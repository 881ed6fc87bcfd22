import { expect, test } from 'vitest';
import { type Session, statusLine } from './session.ts';

test('a row shows a reply without its Markdown marks, and a request exactly', () => {
  const text = '# Done ## **All** of `src/**/*.ts` passes';
  expect(statusLine({ state: 'finished', preview: text } as Session)).toBe('Done All of src/**/*.ts passes');
  expect(statusLine({ state: 'blocked', question: { summary: text } } as Session)).toBe(text);
});
