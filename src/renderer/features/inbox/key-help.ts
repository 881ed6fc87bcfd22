/** The page's keys, for the help sheet. */
export const INBOX_KEYS: [label: string, keys: string][] = [
  ['Next, previous', 'j k'],
  ['Approve, deny', 'y n'],
  ['Choose an option', '1…9'],
  ['Reply, or retry', 'r'],
  ['Done, snooze, mute', 'e s m'],
  ['Undo those', 'u'],
  ['Read on, to the end', 'Space End'],
  ['Open its terminal, its automation', 'o a'],
  ['Show what is set aside', 'v'],
];
