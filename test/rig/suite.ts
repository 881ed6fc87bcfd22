export const IS_LONG = process.env.MUSTER_TEST_SUITE === 'long';

/** Each start of these takes seconds of CPU, so `npm test` leaves the tests that start them most to the long suite. */
const SLOW_STARTERS = new Set(['gemini', 'opencode']);

export const isInSuite = (agent: string): boolean => IS_LONG || !SLOW_STARTERS.has(agent);

/** For a `*.hosts.test.ts` file, which repeats on the pty host what it has shown on tmux. */
export const SUITE_HOSTS = IS_LONG ? ['tmux', 'pty'] : ['tmux'];
