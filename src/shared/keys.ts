/** Keys by the names that commands have in config.toml. An empty list leaves a command without a key. */
export type KeyTable = Record<string, string[]>;

/** Where a key works: anywhere in the window, or while the session list has the focus. */
export type KeyScope = 'window' | 'sidebar';

export const KEY_SECTIONS = { window: 'keys', sidebar: 'sidebar_keys' } as const;

const MODIFIERS = ['Cmd', 'Ctrl', 'Alt', 'Shift'];
const NAMED_KEYS = [
  ...'Enter Space Tab Esc Backspace Delete Insert Home End PageUp PageDown Up Down Left Right Menu'.split(
    ' ',
  ),
  ...Array.from({ length: 24 }, (_, index) => `F${index + 1}`),
];
const SPELLINGS = new Map([
  ...[...MODIFIERS, ...NAMED_KEYS].map((name) => [name.toLowerCase(), name] as const),
  ...Object.entries({ command: 'Cmd', super: 'Cmd', control: 'Ctrl', option: 'Alt' }),
  ...Object.entries({ return: 'Enter', escape: 'Esc', contextmenu: 'Menu' }),
]);
const [SHIFTED, UNSHIFTED] = ['~!@#$%^&*()_+{}|:"<>?', "`1234567890-=[]\\;',./"];

/** The character that shares a key with this one on a US keyboard, if this one needs Shift. */
export const unshifted = (character: string): string | undefined => UNSHIFTED[SHIFTED.indexOf(character)];

/**
 * The one spelling of some keys, or nothing if the text names none. A character alone is written as it is typed,
 * such as `m`, `M` or `?`. With Cmd, Ctrl or Alt it is the key's, as in `Ctrl+Shift+/`.
 */
export function normalizeKeys(text: string): string | undefined {
  const words = text
    .split(/\+(?!\s*$)/)
    .map((word) => SPELLINGS.get(word.trim().toLowerCase()) ?? word.trim());
  const key = words.pop() ?? '';
  const isCharacter = /^[!-~]$/.test(key);
  if (!(isCharacter || NAMED_KEYS.includes(key)) || words.some((word) => !MODIFIERS.includes(word)))
    return undefined;
  if (isCharacter && words.every((word) => word === 'Shift'))
    return words.length === 0 ? key : (SHIFTED[UNSHIFTED.indexOf(key)] ?? key.toUpperCase());
  const base = isCharacter ? unshifted(key) : undefined;
  const held = MODIFIERS.filter((name) => words.includes(name) || (name === 'Shift' && base));
  return [...held, base ?? (isCharacter ? key.toUpperCase() : key)].join('+');
}
