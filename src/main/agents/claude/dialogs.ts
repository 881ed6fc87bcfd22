import type { Dialogs, InputStep } from '../adapter.ts';
import { KEYS, moveCursor } from '../menu.ts';

const OWN_WORDS = /^Type something/;

/** Leaves just these options ticked, and goes on to the next question. A digit toggles its option. */
function tick(ticked: boolean[], wanted: number[]): InputStep[] {
  const toggles = ticked.flatMap((isTicked, option) =>
    isTicked === wanted.includes(option) ? [] : [{ keys: String(option + 1) }],
  );
  return [...toggles, { keys: KEYS.right }];
}

/** The options that a list such as "1, 3" or "Auth, Logs" names, unless a part of it names none. */
function optionsIn(list: string, options: string[]): number[] | undefined {
  const named = list.split(',').map((part) => {
    const name = part.trim().toLowerCase();
    return options.findIndex((label, index) => name === label.toLowerCase() || name === String(index + 1));
  });
  return named.includes(-1) ? undefined : named;
}

export const dialogs: Dialogs = {
  approves: { once: /^Yes\b/, always: /^Yes, (and )?(always|don.t ask|allow all|switch to accept edits)/ },
  deafForMs: 500,
  choose({ kind, selected = 0, ticked }, option) {
    if (ticked) return tick(ticked, [option]);
    // A digit picks at once, but start-up dialogs have none.
    return kind === 'permission' || kind === 'question'
      ? [{ keys: String(option + 1) }]
      : [...moveCursor(selected, option), { keys: KEYS.enter }];
  },
  // The number of "No" varies.
  deny: () => [{ keys: KEYS.escape }],
  isFreeform: (option) => OWN_WORDS.test(option),
  write({ options = [], selected = 0, ticked }, text) {
    const wanted = ticked && optionsIn(text, options);
    if (wanted) return tick(ticked, wanted);
    const option = options.findIndex((label) => OWN_WORDS.test(label));
    if (option < 0) return undefined;
    // Among checkboxes, "Next" is the row below.
    const toNext = ticked ? [{ keys: KEYS.down }] : [];
    return [...moveCursor(selected, option), { paste: text }, ...toNext, { keys: KEYS.enter }];
  },
};
