export const DARK_SCHEMES = [
  'muster',
  'catppuccin',
  'dracula',
  'gruvbox',
  'nord',
  'solarized',
  'tokyo-night',
] as const;
export const LIGHT_SCHEMES = ['muster', 'catppuccin', 'github', 'gruvbox', 'solarized'] as const;
export const CURSOR_STYLES = ['block', 'bar', 'underline'] as const;
export const FONT_SIZES = { min: 6, max: 72 };
export const MAX_SCROLLBACK = 200_000;

export interface TerminalSettings {
  fontFamily?: string;
  fontSize: number;
  scrollback: number;
  darkScheme: (typeof DARK_SCHEMES)[number];
  lightScheme: (typeof LIGHT_SCHEMES)[number];
  cursorStyle: (typeof CURSOR_STYLES)[number];
  copyOnSelect: boolean;
  /** Whether the program that has the keyboard may set the clipboard (OSC 52). */
  programsCopy: boolean;
  optionAsMeta: boolean;
  screenReader: boolean;
  gpu: boolean;
}

export const DEFAULT_TERMINAL: TerminalSettings = {
  fontSize: 13,
  scrollback: 10_000,
  darkScheme: 'muster',
  lightScheme: 'muster',
  cursorStyle: 'block',
  copyOnSelect: false,
  programsCopy: true,
  optionAsMeta: false,
  screenReader: false,
  gpu: true,
};
