import type { ITheme } from '@xterm/xterm';
import { DEFAULT_COLOURS, type TerminalColours } from '../../../shared/terminal-port.ts';
import type { TerminalSettings } from '../../../shared/terminal-settings.ts';

export type Theme = ITheme & TerminalColours;

export interface Scheme {
  label: string;
  theme: Theme;
}

export const ANSI_COLOURS = ['black', 'red', 'green', 'yellow', 'blue', 'magenta', 'cyan', 'white'] as const;

/** `base` is the background, the text and the selection. `normal` and `bright` follow `ANSI_COLOURS`. */
function scheme(label: string, base: string, normal: string, bright: string): Scheme {
  const [background = '', foreground = '', selectionBackground] = base.split(' ');
  const ansi = ANSI_COLOURS.flatMap((name, index) => [
    [name, normal.split(' ')[index]],
    [`bright${name[0]!.toUpperCase()}${name.slice(1)}`, bright.split(' ')[index]],
  ]);
  const cursor = { cursor: foreground, cursorAccent: background };
  return {
    label,
    theme: { background, foreground, selectionBackground, ...cursor, ...Object.fromEntries(ansi) },
  };
}

const SOLARIZED = [
  '#073642 #dc322f #859900 #b58900 #268bd2 #d33682 #2aa198 #eee8d5',
  '#586e75 #cb4b16 #586e75 #657b83 #839496 #6c71c4 #93a1a1 #fdf6e3',
] as const;

/** Muster's own repeat `--color-terminal`, so that they are of a piece with the window. */
export const DARK: Record<TerminalSettings['darkScheme'], Scheme> = {
  muster: scheme(
    'Muster',
    `${DEFAULT_COLOURS.background} ${DEFAULT_COLOURS.foreground} #2f4470`,
    '#26282f #f2777a #7fcf8e #e6c06b #7aa7f7 #c99af0 #66cbd6 #c3c6cf',
    '#808593 #ff9799 #9ee5ab #f5d78e #9dbfff #ddb8ff #8fe2ea #f5f6f8',
  ),
  catppuccin: scheme(
    'Catppuccin Mocha',
    '#1e1e2e #cdd6f4 #45475a',
    '#45475a #f38ba8 #a6e3a1 #f9e2af #89b4fa #f5c2e7 #94e2d5 #bac2de',
    '#585b70 #f38ba8 #a6e3a1 #f9e2af #89b4fa #f5c2e7 #94e2d5 #a6adc8',
  ),
  dracula: scheme(
    'Dracula',
    '#282a36 #f8f8f2 #44475a',
    '#21222c #ff5555 #50fa7b #f1fa8c #bd93f9 #ff79c6 #8be9fd #f8f8f2',
    '#6272a4 #ff6e6e #69ff94 #ffffa5 #d6acff #ff92df #a4ffff #ffffff',
  ),
  gruvbox: scheme(
    'Gruvbox',
    '#282828 #ebdbb2 #504945',
    '#282828 #cc241d #98971a #d79921 #458588 #b16286 #689d6a #a89984',
    '#928374 #fb4934 #b8bb26 #fabd2f #83a598 #d3869b #8ec07c #ebdbb2',
  ),
  nord: scheme(
    'Nord',
    '#2e3440 #d8dee9 #4c566a',
    '#3b4252 #bf616a #a3be8c #ebcb8b #81a1c1 #b48ead #88c0d0 #e5e9f0',
    '#4c566a #bf616a #a3be8c #ebcb8b #81a1c1 #b48ead #8fbcbb #eceff4',
  ),
  solarized: scheme('Solarized', '#002b36 #93a1a1 #124a59', ...SOLARIZED),
  'tokyo-night': scheme(
    'Tokyo Night',
    '#1a1b26 #c0caf5 #33467c',
    '#15161e #f7768e #9ece6a #e0af68 #7aa2f7 #bb9af7 #7dcfff #a9b1d6',
    '#414868 #f7768e #9ece6a #e0af68 #7aa2f7 #bb9af7 #7dcfff #c0caf5',
  ),
};

export const LIGHT: Record<TerminalSettings['lightScheme'], Scheme> = {
  muster: scheme(
    'Muster',
    '#ffffff #22242a #c6d9fb',
    '#22242a #c0272d #19733a #8a5d00 #1d5bc9 #8639b8 #0b6f7d #c9ccd3',
    '#666b78 #d6383d #1f8544 #9c6b00 #2f6fe0 #9a4bd0 #0e808f #f5f6f8',
  ),
  catppuccin: scheme(
    'Catppuccin Latte',
    '#eff1f5 #4c4f69 #ccd0da',
    '#5c5f77 #d20f39 #40a02b #df8e1d #1e66f5 #ea76cb #179299 #acb0be',
    '#6c6f85 #d20f39 #40a02b #df8e1d #1e66f5 #ea76cb #179299 #bcc0cc',
  ),
  github: scheme(
    'GitHub',
    '#ffffff #1f2328 #b6e3ff',
    '#24292f #cf222e #116329 #4d2d00 #0969da #8250df #1b7c83 #6e7781',
    '#57606a #a40e26 #1a7f37 #633c01 #218bff #a475f9 #3192aa #8c959f',
  ),
  gruvbox: scheme(
    'Gruvbox',
    '#fbf1c7 #3c3836 #d5c4a1',
    '#fbf1c7 #cc241d #98971a #d79921 #458588 #b16286 #689d6a #7c6f64',
    '#928374 #9d0006 #79740e #b57614 #076678 #8f3f71 #427b58 #3c3836',
  ),
  solarized: scheme('Solarized', '#fdf6e3 #586e75 #e3dcc3', ...SOLARIZED),
};
