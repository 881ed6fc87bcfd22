import { defineConfig } from 'vitest/config';

const suite = process.env.MUSTER_TEST_SUITE;

export default defineConfig({
  test: {
    include: suite ? [`test/${suite}/**/*.test.ts`] : ['src/**/*.test.ts', 'test/**/*.test.ts'],
    exclude: ['**/node_modules/**', ...(suite ? [] : ['test/{long,installs}/**'])],
    maxWorkers: 2,
    testTimeout: 90_000,
    hookTimeout: 90_000,
    expect: { poll: { timeout: 30_000, interval: 25 } },
  },
});
