import fc from 'fast-check';
import { IS_LONG } from '../rig/suite.ts';

/** The same few cases in `npm test`. From test/long, many more, with MUSTER_FUZZ_SEED or else a new seed. */
export const runs = (quick: number) =>
  IS_LONG
    ? { numRuns: quick * 40, seed: Number(process.env.MUSTER_FUZZ_SEED ?? Date.now()) }
    : { numRuns: quick, seed: 1 };

export const FUZZ_TIMEOUT = { timeout: IS_LONG ? 900_000 : 90_000 };

/** Text of about this length, in which a pattern that looks ahead from each place would take minutes. */
export const repeated = (unit: string, length = 500_000) => unit.repeat(length / unit.length);

export const nested = (depth: number) => '['.repeat(depth) + ']'.repeat(depth);

const splice = fc.record({
  at: fc.double({ min: 0, max: 1, noNaN: true }),
  removed: fc.oneof(fc.nat(3), fc.nat(500)),
  inserted: fc.oneof(
    fc.uint8Array({ maxLength: 8 }),
    fc
      .constantFrom('\n', '\r\n', '\0', '"', '\\', '{', ']', '%', ' ', '\uFEFF')
      .map((text) => Buffer.from(text)),
  ),
});

/** A function that cuts bytes out of a sample and puts others in. */
export const byteDamage = fc.array(splice, { minLength: 1, maxLength: 6 }).map((splices) =>
  named(splices, (sample: Buffer) =>
    splices.reduce((bytes, { at, removed, inserted }) => {
      const start = Math.floor(at * bytes.length);
      return Buffer.concat([bytes.subarray(0, start), inserted, bytes.subarray(start + removed)]);
    }, sample),
  ),
);

/** As JSON text, since `JSON.stringify` can write neither the deepest nor the largest. */
const oddJson = fc.oneof(
  fc.json({ maxDepth: 2 }),
  fc.constantFrom(
    'null',
    'true',
    '""',
    '[]',
    '{}',
    '[null]',
    '0',
    '-1',
    '0.5',
    '1e300',
    '1e999',
    '"\\ud800"',
  ),
  fc.constantFrom('"\\u0000"', '"__proto__"', '{"__proto__":1,"toString":1}', '"../.."', '"+275760-09-13"'),
  fc.constant(20_000),
);

/** A value as JSON, with each part below it for which `replace` has JSON text swapped for that. */
export function rewritten(value: unknown, replace: (part: unknown) => string | undefined): string {
  const write = (part) => replace(part) ?? rewritten(part, replace);
  if (Array.isArray(value)) return `[${value.map(write).join()}]`;
  if (!(value instanceof Object)) return JSON.stringify(value);
  return `{${Object.entries(value).map(([key, part]) => `${JSON.stringify(key)}:${write(part)}`)}}`;
}

/** A function that writes records as JSON, with some of their values swapped for others. */
export const valueDamage = fc
  .array(fc.tuple(fc.noBias(fc.nat()), oddJson), { minLength: 1, maxLength: 12, size: 'max' })
  .map((swaps) =>
    named(swaps, (records: unknown[]) => {
      let count = 0;
      for (const record of records) rewritten(record, () => void count++);
      const byPlace = new Map(
        swaps.map(([place, json]) => [place % count, typeof json === 'number' ? nested(json) : json]),
      );
      let place = 0;
      return records.map((record) => rewritten(record, () => byPlace.get(place++)));
    }),
  );

/** A failure then shows what the function was made from. */
function named<Job extends object>(source: unknown, job: Job): Job {
  return Object.assign(job, { [fc.toStringMethod]: () => fc.stringify(source) });
}
