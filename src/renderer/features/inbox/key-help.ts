/** The page's keys, for the help sheet. */
export const INBOX_KEYS: [label: string, keys: string][] = [
  ['Next, previous', 'J K'],
  ['Approve, deny', 'Y N'],
  ['Choose an option', '1…9'],
  ['Reply, or retry', 'R'],
  ['Done, snooze, mute', 'E S M'],
  ['Undo those', 'U'],
  ['Read on, to the end', 'Space End'],
  ['Open its terminal', 'O'],
  ['Show what is set aside', 'V'],
];
