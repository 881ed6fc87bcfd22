import fc from 'fast-check';
import { expect, test } from 'vitest';
import { comingTimes, timesAfter } from './times.ts';

/** One at a time, each from the one before, as the engine asks. */
async function runs(cron, timeZone, from, count) {
  const times = [];
  for (let at = Date.parse(from); times.length < count; times.push(new Date(at).toISOString().slice(5, 16)))
    [at] = await timesAfter({ cron, timeZone }, at + 20);
  return times;
}

test.for([
  ['keeps to the wall clock when it moves', '0 9 * * *', '2027-03-27T00:00Z', ['03-27T08:00', '03-28T07:00']],
  [
    'runs a time that is left out once the gap is over',
    '30 2 * * *',
    '2027-03-27T12:00Z',
    ['03-28T01:00', '03-29T00:30'],
  ],
  ['runs a time that comes twice once', '30 2 * * *', '2027-10-30T12:00Z', ['10-31T00:30', '11-01T01:30']],
  ['does so for a list of hours too', '30 2,14 * * *', '2027-10-30T20:00Z', ['10-31T00:30', '10-31T13:30']],
  [
    'runs every hour of a long night',
    '0 * * * *',
    '2027-10-30T23:30Z',
    ['10-31T00:00', '10-31T01:00', '10-31T02:00'],
  ],
  [
    'takes a day or a weekday, as cron does',
    '0 0 15 * MON',
    '2027-01-10T00:00Z',
    ['01-10T23:00', '01-14T23:00'],
  ],
  ["reads a single time in the schedule's zone", '2027-07-01T06:00', '2027-01-01T00:00Z', ['07-01T04:00']],
])('in Berlin it %s', async ([, cron, from, expected]) => {
  expect(await runs(cron, 'Europe/Berlin', from, expected.length)).toEqual(expected);
});

test('a daily time comes once a day in every zone', async () => {
  const zones = fc.constantFrom(
    'America/New_York',
    'Australia/Lord_Howe',
    'Asia/Kathmandu',
    'America/Santiago',
  );
  const changes = fc.constantFrom('2027-03-12', '2027-04-01', '2027-09-03', '2027-10-01', '2027-11-05');
  const property = fc.asyncProperty(
    zones,
    changes,
    fc.nat(3),
    fc.nat(59),
    async (zone, from, hour, minute) => {
      const times = await runs(`${minute} ${hour} * * *`, zone, from, 5);
      const days = times.map((time) =>
        new Date(`2027-${time}Z`).toLocaleDateString('en', { timeZone: zone }),
      );
      const gaps = days
        .slice(1)
        .map((day, index) => Date.parse(`${day} UTC`) - Date.parse(`${days[index]} UTC`));
      expect(gaps).toEqual(Array(4).fill(86_400_000));
    },
  );
  await fc.assert(property, { seed: 8, numRuns: 40 });
});

test.for([
  ['61 * * * *', 'UTC', 'is no cron expression'],
  ['every day', 'UTC', 'is no cron expression'],
  ['9:00', 'UTC', 'is no cron expression'],
  ['@reboot', 'UTC', 'is no cron expression'],
  ['0 0 30 2 *', 'UTC', 'no time that is still to come'],
  ['2020-01-01T06:00', 'UTC', 'no time that is still to come'],
  ['@daily', 'Mars/Olympus', 'is no time zone'],
])('"%s" in %s is refused', async ([cron, timeZone, cause]) => {
  await expect(comingTimes({ cron, timeZone }, 3)).rejects.toThrow(cause);
});
