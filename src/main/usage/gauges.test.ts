import fc from 'fast-check';
import { expect, test } from 'vitest';
import { AGENTS } from '../agents/tools.ts';
import { currentLimits } from './gauges.ts';

const HOUR = 3_600_000;
const window = (usedPercent: number, resetsAt: number, minutes = 300) => ({ minutes, usedPercent, resetsAt });

test('of several sessions’ reports, the newest window with the most use counts, until it resets', () => {
  const reports = [
    window(90, 2 * HOUR),
    window(7, 6 * HOUR + 1000),
    window(9, 6 * HOUR),
    window(50, HOUR / 2, 60),
  ];
  expect(currentLimits(reports, HOUR)).toEqual([window(9, 6 * HOUR)]);
});

test('no report gives a size or a limit that is no figure', () => {
  const any = fc.oneof(fc.jsonValue({ maxDepth: 1 }), fc.integer());
  const report = fc.record({
    session_id: fc.constant('s'),
    conversationId: fc.constant('s'),
    contextSize: any,
    context_window: fc.record({ context_window_size: any }),
    rate_limits: fc.record({ five_hour: fc.record({ used_percentage: any, resets_at: any }) }),
  });
  const property = fc.property(fc.oneof(any, report), fc.constantFrom(...AGENTS), (json, { readGauges }) => {
    const { contextSize = 1, limits = [] } = readGauges?.(json) ?? {};
    expect(contextSize).toBeGreaterThan(0);
    for (const { resetsAt } of limits) expect(new Date(resetsAt).getTime()).toBe(resetsAt);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
