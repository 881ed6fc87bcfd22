import { z } from 'zod';
import { messageOf } from '../../shared/errors.ts';
import type { Settings } from '../../shared/workspace.ts';
import { type ConductorSettings, conductorSettings } from './sections/conductors.ts';
import { costs } from './sections/costs.ts';
import { mcpKeys } from './sections/mcps.ts';
import { remotes } from './sections/remotes.ts';
import { savedKeys } from './sections/saved.ts';
import { keyTable } from './sections/keys.ts';
import { terminalSection, terminalSettingsOf } from './sections/terminal.ts';

const REGEX_PREFIX = 're:';

/** A pattern is a substring, or a regular expression after `re:`. */
const pattern = z
  .string()
  .min(1)
  .transform((source, context) => {
    if (!source.startsWith(REGEX_PREFIX))
      return new RegExp(source.replace(/[^\w\s]/g, '\\$&').replace(/ +$/, '(?: |$)'));
    try {
      // `(?i)` is how agent-deck's patterns, which are Go's, ask to ignore case.
      const [, flags = '', body = ''] =
        /^(?:\(\?([ims]+)\))?(.*)$/s.exec(source.slice(REGEX_PREFIX.length)) ?? [];
      return new RegExp(body, flags);
    } catch (error) {
      context.addIssue({ code: 'custom', message: messageOf(error) });
      return z.NEVER;
    }
  });

const variables = z.record(
  z.string().regex(/^[A-Za-z_]\w*$/, 'is not a valid variable name'),
  z.union([z.string(), z.number(), z.boolean()]).transform(String),
);

/** An empty string means "not set", as in agent-deck. */
const optionalText = z
  .string()
  .transform((value) => value.trim() || undefined)
  .optional();

/** How a tool is started. The same keys serve `[claude]`, `[tools.NAME]` and `[groups."PATH".TOOL]`. */
const launchOptions = z.object({
  command: optionalText,
  wrapper: optionalText,
  model: optionalText,
  default_model: optionalText,
  extra_args: z.array(z.string()).optional(),
  env: variables.optional(),
  env_file: optionalText,
  config_dir: optionalText,
  account: optionalText,
  mcps: z.array(z.string()).optional(),
  skills: z.array(z.string()).optional(),
  hooks_enabled: z.boolean().optional(),
  skill_enabled: z.boolean().optional(),
  status_enabled: z.boolean().optional(),
});

const customTool = launchOptions.extend({
  command: z.string({ error: 'needs a command' }).trim().min(1, 'needs a command'),
  label: optionalText,
  prompt_patterns: z.array(pattern).default([]),
  busy_patterns: z.array(pattern).default([]),
  blocked_patterns: z.array(pattern).default([]),
  program_status: z.boolean().default(false),
  /** What makes it ask before it acts. Only a tool that has this can be a conductor or its worker. */
  ask_first_args: z.array(z.string()).optional(),
});

const general = z.object({
  default_tool: optionalText,
  default_path: optionalText,
  editor: optionalText,
  ...savedKeys,
  skill_enabled: z.boolean().default(true),
  theme: z.enum(['system', 'light', 'dark']).default('system'),
  terminal: terminalSection,
  notifications: z
    .object({ desktop: z.boolean().default(true), sound: z.boolean().default(false) })
    .prefault({}),
  skills: z.object({ sources: z.record(z.string(), z.string().min(1)).default({}) }).prefault({}),
  /** These are for every session. Its other keys are those of the shell as a tool. */
  shell: z
    .object({
      env_files: z.array(z.string().min(1)).default([]),
      init_script: optionalText,
      ignore_missing_env_files: z.boolean().default(true),
    })
    .prefault({}),
  usage_limits: z.object({ carry_on: z.boolean().default(false) }).prefault({}),
  watcher: z.object({ max_silence_minutes: z.number().min(0).default(0) }).prefault({}),
  logs: z
    .object({
      max_size_mb: z.number().positive().max(100).default(10),
      max_lines: z.int().positive().default(10_000),
    })
    .prefault({}),
  worktree: z
    .object({
      default_enabled: z.boolean().default(true),
      default_location: optionalText.transform((location) => location ?? 'subdirectory'),
      path_template: optionalText,
      branch_prefix: z.string().default(''),
      run_repo_scripts: z.enum(['prompt', 'always', 'never']).default('prompt'),
      setup_timeout_seconds: z.int().min(0).max(86_400).default(600),
      first_port: z.int().min(1024).max(65_535).default(20_000),
      port_count: z.int().min(0).max(100).default(10),
    })
    .prefault({}),
  conductor: conductorSettings.prefault({}),
  costs,
  remotes,
  keys: keyTable,
  sidebar_keys: keyTable,
  tools: z.record(z.string(), customTool).default({}),
  ...mcpKeys,
});

export type LaunchOptions = z.output<typeof launchOptions>;
export type CustomTool = z.output<typeof customTool>;
type OptionsByTool = Record<string, LaunchOptions | undefined>;

export interface Config extends z.output<typeof general> {
  /** The sections that are named after a built-in tool. */
  builtIn: OptionsByTool;
  profiles: Record<string, OptionsByTool | undefined>;
  accounts: Record<string, OptionsByTool | undefined>;
  conductors: Record<string, (ConductorSettings & { byTool: OptionsByTool }) | undefined>;
  groups: Record<string, { default_path?: string | undefined; byTool: OptionsByTool } | undefined>;
}

/** Keys that Muster does not know are passed over, so that an agent-deck config can be used as it is. */
export function configSchema(builtInTools: string[]): z.ZodType<Config> {
  const isTable = (value: unknown): boolean => typeof value === 'object' && !Array.isArray(value);
  const tablesOf = (value: unknown): unknown =>
    isTable(value)
      ? Object.fromEntries(
          Object.entries(value as object).filter(([key, item]) => key === 'default_path' || isTable(item)),
        )
      : value;
  const group = z
    .preprocess(tablesOf, z.object({ default_path: optionalText }).catchall(launchOptions))
    .transform(({ default_path, ...byTool }) => ({ default_path, byTool }));
  const sections: Record<string, z.ZodOptional<typeof launchOptions>> = Object.fromEntries(
    builtInTools.map((name) => [name, launchOptions.optional()]),
  );

  const byName = z.record(z.string(), z.object(sections)).default({});
  const conductor = conductorSettings
    .extend(sections)
    .transform((table) => ({ ...(table as ConductorSettings), byTool: table as OptionsByTool }));
  const named = {
    conductors: z.record(z.string(), conductor).default({}),
    groups: z.record(z.string(), group).default({}),
    profiles: byName,
    accounts: byName,
  };

  return z.intersection(general.extend(named), z.object(sections)).transform((config) => ({
    ...config,
    builtIn: Object.fromEntries(builtInTools.map((name) => [name, config[name]])),
  }));
}

export function settingsOf(config: Config, fallbackTool: string): Settings {
  return {
    theme: config.theme,
    defaultTool: config.default_tool ?? fallbackTool,
    defaultPath: config.default_path,
    desktopNotifications: config.notifications.desktop,
    notificationSound: config.notifications.sound,
    worktreeByDefault: config.worktree.default_enabled,
    branchPrefix: config.worktree.branch_prefix,
    keys: { window: config.keys, sidebar: config.sidebar_keys },
    terminal: terminalSettingsOf(config.terminal),
  };
}
