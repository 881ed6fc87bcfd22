import { defineConfig } from 'vitest/config';

const suite = process.env.MUSTER_TEST_SUITE;

export default defineConfig({
  test: {
    include: suite ? [`test/${suite}/**/*.test.ts`] : ['src/**/*.test.ts', 'test/**/*.test.ts'],
    exclude: ['**/node_modules/**', ...(suite ? [] : ['test/{long,installs}/**'])],
    // Tests wait for a part of their time, so it takes three to keep two cores busy.
    maxWorkers: 3,
    testTimeout: 90_000,
    hookTimeout: 90_000,
    expect: { poll: { timeout: 30_000, interval: 25 } },
  },
});
