import { defineConfig } from 'vitest/config';

const SUITES: Record<string, string[]> = {
  long: ['test/long/**/*.test.ts', 'test/**/*.{agents,hosts}.test.ts'],
  installs: ['test/installs/**/*.test.ts'],
};
const suite = SUITES[process.env.MUSTER_TEST_SUITE ?? ''];

export default defineConfig({
  test: {
    include: suite ?? ['src/**/*.test.ts', 'test/**/*.test.ts'],
    exclude: ['**/node_modules/**', ...(suite ? [] : ['test/{long,installs}/**'])],
    // Tests wait for a part of their time, so it takes three to keep two cores busy.
    maxWorkers: 3,
    testTimeout: 90_000,
    hookTimeout: 90_000,
    expect: { poll: { timeout: 30_000, interval: 25 } },
  },
});
