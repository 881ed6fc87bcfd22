import { expect, test } from 'vitest';
import { runSoak } from './soak.ts';

const seed = Number(process.env.SOAK_SEED ?? 1);

test('nothing acknowledged is lost or doubled as each fault strikes once', { timeout: 300_000 }, async () => {
  const { findings, report } = await runSoak({ seed, sessions: 8, roundMs: 1400, thinkMs: 120 });
  console.log(report);
  expect(findings, `SOAK_SEED=${seed}`).toEqual([]);
});
