import type { Dialogs, InputStep } from '../adapter.ts';
import { KEYS, moveCursor } from '../menu.ts';
import type { AskedQuestion } from '../signals.ts';

const OWN_WORDS = /^Enter a custom value/;
/** Dialogs that Esc does not close, or closes by quitting, have an option that says no. */
const REFUSAL = /^(Stop|Don.t trust)/;

function choose({ kind, selected = 0 }: AskedQuestion, option: number): InputStep[] {
  // A digit picks at once. Where several answers can be ticked it would only tick, as Enter does.
  return kind === 'permission'
    ? [{ keys: String(option + 1) }]
    : [...moveCursor(selected, option), { keys: KEYS.enter }];
}

export const dialogs: Dialogs = {
  approves: {
    once: /^(Allow once|Trust folder|Yes\b|Keep trying)/,
    always: /^Allow (tool )?for this session/,
  },
  deafForMs: 200,
  choose,
  deny(dialog) {
    const option =
      dialog.kind === 'question' ? -1 : (dialog.options ?? []).findIndex((label) => REFUSAL.test(label));
    return option < 0 ? [{ keys: KEYS.escape }] : choose(dialog, option);
  },
  isFreeform: (option) => OWN_WORDS.test(option),
  write({ kind, options, selected = 0 }, text) {
    const option = options ? options.findIndex((label) => OWN_WORDS.test(label)) : 0;
    if (kind !== 'question' || option < 0) return undefined;
    return [...moveCursor(selected, option), { paste: text }, { keys: KEYS.enter }];
  },
};
