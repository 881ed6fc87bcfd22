import type { ITerminalOptions } from '@xterm/xterm';
import type { TerminalSettings } from '../../../shared/terminal-settings.ts';
import { DARK, LIGHT, type Theme } from './schemes.ts';

export interface Appearance {
  settings: TerminalSettings;
  dark: boolean;
}

export const BUNDLED_FONTS = '"JetBrains Mono Variable", "Terminal Symbols"';
const GENERIC_FONT = /^(ui-)?monospace$/;

/** Each name is quoted: CSS would drop the whole list over one such as `0xProto`. */
export function fontList(fontFamily = ''): string {
  const names = fontFamily.split(',').map((name) => name.replace(/["'\\\p{Cc}]/gu, '').trim());
  const chosen = names.filter(Boolean).map((name) => (GENERIC_FONT.test(name) ? name : `"${name}"`));
  return [...chosen, BUNDLED_FONTS, 'monospace'].join(', ');
}

export function themeFor({ settings, dark }: Appearance): Theme {
  return (dark ? DARK[settings.darkScheme] : LIGHT[settings.lightScheme]).theme;
}

export function optionsFor(appearance: Appearance): ITerminalOptions {
  const { settings } = appearance;
  return {
    fontFamily: fontList(settings.fontFamily),
    fontSize: settings.fontSize,
    scrollback: settings.scrollback,
    cursorStyle: settings.cursorStyle,
    macOptionIsMeta: settings.optionAsMeta,
    screenReaderMode: settings.screenReader,
    theme: themeFor(appearance),
  };
}
