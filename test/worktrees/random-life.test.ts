import { expect, test } from 'vitest';
import { testSandbox } from '../rig/test-sandbox.ts';
import { liveAtRandom } from './random-life.ts';

test('no sequence of creating, editing, committing and removing loses a written line', async () => {
  const { deletions, lines } = await liveAtRandom(testSandbox(), 1, 70);
  expect(Math.min(deletions, lines)).toBeGreaterThan(3);
}, 180_000);
