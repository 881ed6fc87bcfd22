import type { Dialogs } from '../adapter.ts';
import { KEYS, moveCursor } from '../menu.ts';

const OWN_WORDS = /^Type something/;

export const dialogs: Dialogs = {
  approves: { once: /^Yes\b/, always: /^Yes, (and )?(always|don.t ask|allow all)/ },
  deafForMs: 500,
  // A digit picks at once, but start-up dialogs have none.
  choose: ({ kind, selected = 0 }, option) =>
    kind === 'permission' || kind === 'question'
      ? [{ keys: String(option + 1) }]
      : [...moveCursor(selected, option), { keys: KEYS.enter }],
  // The number of "No" varies.
  deny: () => [{ keys: KEYS.escape }],
  isFreeform: (option) => OWN_WORDS.test(option),
  write({ options = [], selected = 0 }, text) {
    const option = options.findIndex((label) => OWN_WORDS.test(label));
    return option < 0 ? undefined : [...moveCursor(selected, option), { paste: text }, { keys: KEYS.enter }];
  },
};
