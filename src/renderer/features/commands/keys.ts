import { type KeyScope, normalizeKeys, unshifted } from '../../../shared/keys.ts';

type KeyPress = Pick<KeyboardEvent, 'key' | 'code' | 'ctrlKey' | 'metaKey' | 'altKey' | 'shiftKey'> &
  Partial<Pick<KeyboardEvent, 'getModifierState'>>;

const SYMBOLS: Record<string, string> = { Left: '←', Right: '→', Up: '↑', Down: '↓' };
const MAC_SYMBOLS: Record<string, string> = {
  ...SYMBOLS,
  Cmd: '⌘',
  Ctrl: '⌃',
  Alt: '⌥',
  Shift: '⇧',
  Enter: '↩',
  Backspace: '⌫',
};
const SIGN_CODES =
  'BracketLeft BracketRight Semicolon Quote Comma Period Slash Backslash Minus Equal Backquote'.split(' ');
const SYSTEM_KEYS = {
  mac: /^Cmd\+([ACHMQVXZ]|Shift\+[WZ])$|^Ctrl\+C$/,
  other: /^Ctrl\+(C|Shift\+([CV]|F10))$/,
};

/** Letters and signs follow the keyboard layout. The digits of a chord, and letters of other scripts, go by their place. */
function keyName({ key, code, shiftKey }: KeyPress, isChord: boolean): string {
  if (isChord && code.startsWith('Digit')) return code.slice('Digit'.length);
  // Caps Lock must not turn `d` into `D`.
  if (/^[!-~]$/.test(key)) return (isChord && shiftKey && unshifted(key)) || key.toLowerCase();
  // Option on macOS, like a Cyrillic layout, makes another character of a sign's key.
  const sign = SIGN_CODES.indexOf(code);
  if (sign >= 0 && isChord) return "[];',./\\-=`".charAt(sign);
  return (/^[A-Z]\w+$/.test(key) && key !== 'Dead' ? key : code).replace(/^(Key|Arrow)/, '').toLowerCase();
}

/** The keys of a press as `normalizeKeys` spells them, or nothing for a modifier alone or a key without a name. */
export function acceleratorOf(press: KeyPress): string | undefined {
  // AltGr only reaches a character, as Shift does.
  const chord = press.getModifierState?.('AltGraph')
    ? []
    : [press.metaKey && 'Cmd', press.ctrlKey && 'Ctrl', press.altKey && 'Alt'].filter(Boolean);
  const key = keyName(press, chord.length > 0);
  const isSign = chord.length === 0 && /^[^a-z]$/.test(key);
  return normalizeKeys([...chord, ...(press.shiftKey && !isSign ? ['Shift'] : []), key].join('+'));
}

export function formatAccelerator(accelerator: string, mac: boolean): string {
  const parts = accelerator.split(/\+(?!$)/);
  if (!mac) return parts.map((part) => SYMBOLS[part] ?? part.replace('Cmd', 'Super')).join('+');
  // Apple's order puts Cmd last among the modifiers.
  const ordered = parts[0] === 'Cmd' ? parts.slice(1).toSpliced(-1, 0, 'Cmd') : parts;
  return ordered.map((part) => MAC_SYMBOLS[part] ?? part).join('');
}

/** Why no command may have these keys, if none may. */
export function refusalOf(keys: string, scope: KeyScope, mac: boolean): string | undefined {
  if (scope === 'sidebar') return /^(Shift\+)?Tab$/.test(keys) ? 'moves the focus' : undefined;
  if (!/^(Cmd|Ctrl|Alt)\+|F\d+$/.test(keys))
    return `is needed for typing. Add ${mac ? '⌘' : 'Ctrl+Shift or Ctrl+Alt'}`;
  return SYSTEM_KEYS[mac ? 'mac' : 'other'].test(keys) ? 'belongs to the terminal or the system' : undefined;
}

/** Whether programs in a terminal are likely to want these keys. */
export const isTerminalKey = (keys: string): boolean => !/^(Cmd|Ctrl\+(Shift|Alt))\+/.test(keys);
