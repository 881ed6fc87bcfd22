import { z } from 'zod';
import {
  CURSOR_STYLES,
  DARK_SCHEMES,
  DEFAULT_TERMINAL as DEFAULTS,
  FONT_SIZES,
  LIGHT_SCHEMES,
  MAX_SCROLLBACK,
  type TerminalSettings,
} from '../../../shared/terminal-settings.ts';

export const terminalSection = z
  .object({
    host: z.enum(['auto', 'tmux', 'pty']).default('auto'),
    font_family: z.string().trim().max(500).optional(),
    font_size: z.number().min(FONT_SIZES.min).max(FONT_SIZES.max).default(DEFAULTS.fontSize),
    scrollback: z.int().min(0).max(MAX_SCROLLBACK).default(DEFAULTS.scrollback),
    dark_scheme: z.enum(DARK_SCHEMES).default(DEFAULTS.darkScheme),
    light_scheme: z.enum(LIGHT_SCHEMES).default(DEFAULTS.lightScheme),
    cursor_style: z.enum(CURSOR_STYLES).default(DEFAULTS.cursorStyle),
    copy_on_select: z.boolean().default(DEFAULTS.copyOnSelect),
    programs_copy: z.boolean().default(DEFAULTS.programsCopy),
    option_as_meta: z.boolean().default(DEFAULTS.optionAsMeta),
    screen_reader: z.boolean().default(DEFAULTS.screenReader),
    gpu: z.boolean().default(DEFAULTS.gpu),
  })
  .prefault({});

export function terminalSettingsOf(section: z.output<typeof terminalSection>): TerminalSettings {
  return {
    fontFamily: section.font_family || undefined,
    fontSize: section.font_size,
    scrollback: section.scrollback,
    darkScheme: section.dark_scheme,
    lightScheme: section.light_scheme,
    cursorStyle: section.cursor_style,
    copyOnSelect: section.copy_on_select,
    programsCopy: section.programs_copy,
    optionAsMeta: section.option_as_meta,
    screenReader: section.screen_reader,
    gpu: section.gpu,
  };
}
