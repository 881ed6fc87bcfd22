import type { Dialogs } from '../adapter.ts';
import { KEYS, moveCursor } from '../menu.ts';

export const dialogs: Dialogs = {
  approves: {
    once: /^(Yes\b|Allow$|Trust and continue)/,
    always: /^(Yes, and (don.t ask|allow)|Always allow|Allow for this session)/,
  },
  // A digit only moves the cursor in some dialogs, and picks in others.
  choose: ({ selected = 0 }, option) => [...moveCursor(selected, option), { keys: KEYS.enter }],
  deny: () => [{ keys: KEYS.escape }],
  write({ kind, options = [], selected = 0 }, text) {
    if (kind !== 'question') return undefined;
    // The words become a note on the last option, "None of the above".
    return [...moveCursor(selected, Math.max(options.length - 1, 0)), { paste: text }, { keys: KEYS.enter }];
  },
};
