type KeyPress = Pick<KeyboardEvent, 'key' | 'code' | 'ctrlKey' | 'metaKey' | 'altKey' | 'shiftKey'>;

const PUNCTUATION: Record<string, string> = { BracketLeft: '[', BracketRight: ']', Comma: ',', Slash: '/' };
const SYMBOLS: Record<string, string> = { Left: '←', Right: '→', Up: '↑', Down: '↓' };
const MAC_SYMBOLS: Record<string, string> = { ...SYMBOLS, Cmd: '⌘', Alt: '⌥', Shift: '⇧', Enter: '↩' };

/**
 * A key press as an accelerator. Latin letters follow the keyboard layout. Other keys go by their place,
 * since Shift changes what they type, and so do the letters of other scripts.
 */
export function acceleratorOf(press: KeyPress): string {
  const key = /^[a-z]$/i.test(press.key)
    ? press.key.toUpperCase()
    : (PUNCTUATION[press.code] ?? press.code.replace(/^(Key|Digit|Arrow)/, ''));
  const modifiers = [
    press.metaKey && 'Cmd',
    press.ctrlKey && 'Ctrl',
    press.altKey && 'Alt',
    press.shiftKey && 'Shift',
  ];
  return [...modifiers.filter(Boolean), key].join('+');
}

export function formatAccelerator(accelerator: string, mac: boolean): string {
  const parts = accelerator.split('+');
  if (!mac) return parts.map((part) => SYMBOLS[part] ?? part).join('+');
  // Apple's order puts Cmd last among the modifiers.
  const ordered = parts[0] === 'Cmd' ? parts.slice(1).toSpliced(-1, 0, 'Cmd') : parts;
  return ordered.map((part) => MAC_SYMBOLS[part] ?? part).join('');
}
