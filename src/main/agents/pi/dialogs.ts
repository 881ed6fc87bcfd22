import type { Dialogs } from '../adapter.ts';
import { KEYS, moveCursor } from '../menu.ts';

export const dialogs: Dialogs = {
  approves: { once: /^(Yes|Allow( once)?|Trust)$/i, always: /^(Yes, |Allow )?always\b/i },
  // A dialog that is taller than the pane has its options below the screen.
  deniesUnseen: true,
  choose: ({ selected = 0 }, option) => [...moveCursor(selected, option), { keys: KEYS.enter }],
  deny: () => [{ keys: KEYS.escape }],
  write: ({ kind, options }, text) =>
    kind === 'question' && !options ? [{ paste: text }, { keys: KEYS.enter }] : undefined,
};
