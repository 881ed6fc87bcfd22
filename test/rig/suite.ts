export const IS_LONG = process.env.MUSTER_TEST_SUITE === 'long';

/** Each start of these takes seconds of CPU, so `npm test` leaves the tests that start them most to the long suite. */
const SLOW_STARTERS = new Set(['gemini', 'opencode']);

export const isInSuite = (agent: string): boolean => IS_LONG || !SLOW_STARTERS.has(agent);
