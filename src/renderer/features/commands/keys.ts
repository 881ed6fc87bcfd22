type KeyPress = Pick<KeyboardEvent, 'key' | 'code' | 'ctrlKey' | 'metaKey' | 'altKey' | 'shiftKey'>;

const UNSHIFTED: Record<string, string> = { '{': '[', '}': ']', '<': ',', '?': '/' };
const SYMBOLS: Record<string, string> = { Left: '←', Right: '→', Up: '↑', Down: '↓' };
const MAC_SYMBOLS: Record<string, string> = { ...SYMBOLS, Cmd: '⌘', Alt: '⌥', Shift: '⇧', Enter: '↩' };

/** Letters and brackets follow the keyboard layout. Digits and the letters of other scripts go by their place. */
function keyName({ key, code }: KeyPress): string {
  if (code.startsWith('Digit')) return code.slice('Digit'.length);
  if (/^[!-~]$/.test(key)) return UNSHIFTED[key] ?? key.toUpperCase();
  return code.replace(/^(Key|Arrow)/, '');
}

export function acceleratorOf(press: KeyPress): string {
  const modifiers = [
    press.metaKey && 'Cmd',
    press.ctrlKey && 'Ctrl',
    press.altKey && 'Alt',
    press.shiftKey && 'Shift',
  ];
  return [...modifiers.filter(Boolean), keyName(press)].join('+');
}

export function formatAccelerator(accelerator: string, mac: boolean): string {
  const parts = accelerator.split('+');
  if (!mac) return parts.map((part) => SYMBOLS[part] ?? part).join('+');
  // Apple's order puts Cmd last among the modifiers.
  const ordered = parts[0] === 'Cmd' ? parts.slice(1).toSpliced(-1, 0, 'Cmd') : parts;
  return ordered.map((part) => MAC_SYMBOLS[part] ?? part).join('');
}
