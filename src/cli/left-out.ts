/** What agent-deck scripts may use and Muster does not have, each with what to do in its place. */
export const LEFT_OUT = new Map([
  ['launch --idle-timeout', 'Run "muster wait SESSION --until idle", and then "muster session stop SESSION"'],
  ['session send --stream', 'Use --wait for the reply, or "muster session attach" to watch it being written'],
  [
    'inbox drain',
    'A parent gets its notices at its prompt. A script reads "muster session children" or "muster events"',
  ],
]);
