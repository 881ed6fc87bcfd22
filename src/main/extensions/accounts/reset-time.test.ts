import fc from 'fast-check';
import { expect, test } from 'vitest';
import { resetTime } from './reset-time.ts';

const at = Date.parse('2027-03-26T14:20:30Z');
const local = (day, hour, minute = 0) => new Date(2027, 2, day, hour, minute).toISOString();

test.for([
  ["You've hit your session limit · resets 5pm (Europe/Paris)", '2027-03-26T16:00:00.000Z'],
  ["You've hit your limit · resets 2am (UTC)", '2027-03-27T02:00:00.000Z'],
  ["You've hit your limit · resets 2:20pm (UTC)", '2027-03-26T14:20:00.000Z'],
  ["You've hit your weekly limit · resets Mar 30, 9:30am (Europe/Paris)", '2027-03-30T07:30:00.000Z'],
  ["You've hit your weekly limit · resets Mar 30 at 9am (Asia/Tokyo)", '2027-03-30T00:00:00.000Z'],
  ['You’ve hit your usage limit. Try again at Mar 29th, 2027 3:45 PM.', local(29, 15, 45)],
  ['Usage limit. Upgrade to Pro or try again in 2 days 3 hours 5 minutes.', '2027-03-28T17:25:30.000Z'],
  ['You have exhausted your capacity. Your quota will reset after 2h3m10s.', '2027-03-26T16:23:40.000Z'],
  ['Quota exceeded. Please retry in 21.5s.', '2027-03-26T14:20:51.000Z'],
])('%s', ([message, expected]) => {
  expect(new Date(resetTime(message, at)).toISOString()).toBe(expected);
});

test.for(['You’ve hit your usage limit. Try again later.', 'Credit balance is too low', 'Error 429 at 3pm'])(
  'no time is made up for "%s"',
  (message) => expect(resetTime(message, at)).toBeUndefined(),
);

test('any message gives a time or nothing', () => {
  const message = fc.tuple(fc.constantFrom('resets ', 'try again in ', 'resets 3pm ('), fc.string());
  fc.assert(
    fc.property(message, (parts) => Number.isFinite(resetTime(parts.join(''), at) ?? 0)),
    { seed: 1, numRuns: 300 },
  );
});
