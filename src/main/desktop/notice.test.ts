import { expect, test } from 'vitest';
import { noticeFor } from './notice.ts';

let sequence = 0;
const event = (title, kind, text, completion?) => ({
  sequence: ++sequence,
  at: 0,
  sessionId: `${title}-id`,
  title,
  kind,
  text,
  completion,
});

test.for([
  ['blocked', undefined, 'api needs you'],
  ['failed', undefined, 'api failed'],
  ['finished', undefined, 'api replied'],
  ['finished', { status: 'ok' }, 'api is done'],
  ['finished', { status: 'fail' }, 'api could not finish'],
])('one event (%s, %o) has its text as the body', ([kind, completion, title]) => {
  expect(noticeFor([event('api', kind, 'The text', completion)])).toEqual({
    title,
    body: 'The text',
    sessionId: 'api-id',
  });
});

test('a merged notice lists questions first, and opens the first', () => {
  const events = [
    event('api', 'finished', 'Added login', { status: 'ok' }),
    event('web', 'blocked', 'Run npm test'),
  ];
  expect(noticeFor(events)).toEqual({
    title: '2 sessions need you',
    body: 'web needs you: Run npm test\napi is done: Added login',
    sessionId: 'web-id',
  });
});

test('a large burst stays five lines long', () => {
  const { title, body } = noticeFor(Array.from({ length: 50 }, (_, n) => event(`s${n}`, 'finished', '')));
  expect(title).toBe('50 sessions need you');
  expect(body.split('\n')).toEqual(['s0 replied', 's1 replied', 's2 replied', 's3 replied', 'and 46 more']);
});
