import type { Dialogs, InputStep } from '../adapter.ts';
import { KEYS, moveCursor } from '../menu.ts';
import type { AskedQuestion } from '../signals.ts';
import { CONFIRM, OWN_WORDS, SEVERAL } from './screen.ts';

const ENTER = { keys: KEYS.enter };
const ESCAPE = { keys: KEYS.escape };

const pointAt = ({ row, col }: { row: number; col: number }): string => `\x1b[<35;${col + 1};${row + 1}M`;

/** Where several options can be ticked, Tab moves on. */
const moveOn = ({ detail }: AskedQuestion): InputStep[] =>
  detail?.includes(SEVERAL) ? [{ keys: '\t' }] : [];

/** Only colour shows the chosen button, and the arrows wrap around, so the pointer first picks a known one. */
function pressButton(first: { row: number; col: number }, option: number): InputStep[] {
  const away = pointAt({ row: 0, col: 0 });
  return [{ keys: away + pointAt(first) + away }, ...moveCursor(0, option, KEYS.left, KEYS.right), ENTER];
}

export const dialogs: Dialogs = {
  approves: { once: /^Allow once/, always: /^Allow always/ },
  choose(dialog, option) {
    const { firstOptionAt, options = [] } = dialog;
    if (firstOptionAt) return options[option] === 'Reject' ? [ESCAPE] : pressButton(firstOptionAt, option);
    return options.length === 1 ? [ENTER] : [{ keys: String(option + 1) }, ...moveOn(dialog)];
  },
  deny: () => [ESCAPE],
  isFreeform: (option) => option === OWN_WORDS,
  write(dialog, text) {
    const option = dialog.options?.indexOf(OWN_WORDS) ?? -1;
    return option < 0 ? undefined : [{ keys: String(option + 1) }, { paste: text }, ENTER, ...moveOn(dialog)];
  },
  confirm: ({ kind, options }) => (kind === 'permission' && options?.[0] === CONFIRM ? [ENTER] : undefined),
};
