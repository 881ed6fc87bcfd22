import { randomInt } from 'node:crypto';
import { expect, test } from 'vitest';
import { runSoak } from '../soak/soak.ts';

const seed = Number(process.env.SOAK_SEED ?? randomInt(1_000_000));
const minutes = Number(process.env.SOAK_MINUTES ?? 30);
const sessions = Number(process.env.SOAK_SESSIONS ?? 50);

test(
  `${sessions} sessions lose nothing through ${minutes} minutes of faults, with SOAK_SEED=${seed}`,
  { timeout: (minutes + 15) * 60_000 },
  async () => {
    const { findings, leftOut, report } = await runSoak({
      seed,
      minutes,
      sessions,
      roundMs: 8000,
      thinkMs: 400,
    });
    console.log(report);
    expect(findings).toEqual([]);
    expect(leftOut).toEqual([]);
  },
);
