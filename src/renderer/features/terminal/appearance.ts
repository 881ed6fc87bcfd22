import type { ITerminalOptions, ITheme } from '@xterm/xterm';
import { DEFAULT_COLOURS, type TerminalColours } from '../../../shared/terminal-port.ts';
import type { Settings } from '../../../shared/workspace.ts';

export interface Appearance {
  settings: Settings['terminal'];
  dark: boolean;
}

type Theme = ITheme & TerminalColours;

export const BUNDLED_FONTS = '"JetBrains Mono Variable", "Terminal Symbols"';

/** xterm.js works out contrast and inverse video from the background, so this repeats `--color-terminal`. */
const DARK: Theme = {
  ...DEFAULT_COLOURS,
  cursor: '#d9dbe1',
  cursorAccent: '#101114',
  selectionBackground: '#2f4470',
  selectionInactiveBackground: '#2c2f38',
  black: '#26282f',
  red: '#f2777a',
  green: '#7fcf8e',
  yellow: '#e6c06b',
  blue: '#7aa7f7',
  magenta: '#c99af0',
  cyan: '#66cbd6',
  white: '#c3c6cf',
  brightBlack: '#808593',
  brightRed: '#ff9799',
  brightGreen: '#9ee5ab',
  brightYellow: '#f5d78e',
  brightBlue: '#9dbfff',
  brightMagenta: '#ddb8ff',
  brightCyan: '#8fe2ea',
  brightWhite: '#f5f6f8',
};

const LIGHT: Theme = {
  background: '#ffffff',
  foreground: '#22242a',
  cursor: '#22242a',
  cursorAccent: '#ffffff',
  selectionBackground: '#c6d9fb',
  selectionInactiveBackground: '#e1e3e8',
  black: '#22242a',
  red: '#c0272d',
  green: '#19733a',
  yellow: '#8a5d00',
  blue: '#1d5bc9',
  magenta: '#8639b8',
  cyan: '#0b6f7d',
  white: '#c9ccd3',
  brightBlack: '#666b78',
  brightRed: '#d6383d',
  brightGreen: '#1f8544',
  brightYellow: '#9c6b00',
  brightBlue: '#2f6fe0',
  brightMagenta: '#9a4bd0',
  brightCyan: '#0e808f',
  brightWhite: '#f5f6f8',
};

export function themeFor(dark: boolean): Theme {
  return dark ? DARK : LIGHT;
}

export function optionsFor({ settings, dark }: Appearance): ITerminalOptions {
  return {
    fontFamily: [settings.fontFamily, BUNDLED_FONTS, 'monospace'].filter(Boolean).join(', '),
    fontSize: settings.fontSize,
    scrollback: settings.scrollback,
    theme: themeFor(dark),
    // Most programs pick their colours for a dark background.
    minimumContrastRatio: dark ? 1 : 4.5,
  };
}
