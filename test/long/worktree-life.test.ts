import { expect, test } from 'vitest';
import { testSandbox } from '../rig/test-sandbox.ts';
import { liveAtRandom } from '../worktrees/random-life.ts';

test.each([2, 3, 4, 5])(
  'a long random life of worktrees loses no written line (seed %i)',
  async (seed) => {
    const { deletions, lines } = await liveAtRandom(testSandbox(), seed, 250);
    expect(Math.min(deletions, lines)).toBeGreaterThan(10);
  },
  600_000,
);
