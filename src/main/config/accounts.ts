import { DEFAULT_ACCOUNT } from '../../shared/account.ts';
import { MusterError } from '../../shared/errors.ts';
import type { Config, LaunchOptions } from './schema.ts';

/** A tool's accounts, with what each sets. As in agent-deck, a profile's `config_dir` is an account of that name. */
export function accountsOf(config: Config, tool: string): Map<string, LaunchOptions> {
  const ofProfiles = Object.entries(config.profiles).map(
    ([name, byTool]) => [name, { config_dir: byTool?.[tool]?.config_dir }] as const,
  );
  const own = Object.entries(config.accounts).map(([name, byTool]) => [name, byTool?.[tool] ?? {}] as const);
  return new Map<string, LaunchOptions>([
    [DEFAULT_ACCOUNT, { config_dir: config.builtIn[tool]?.config_dir }],
    ...[...ofProfiles, ...own].filter(([, options]) => options.config_dir),
  ]);
}

export function requireAccount(config: Config, tool: { name: string; label: string }, name: string): void {
  const known = [...accountsOf(config, tool.name).keys()];
  if (known.includes(name)) return;
  throw new MusterError(
    'INVALID_INPUT',
    `${tool.label} has no account "${name}". Its accounts are: ${known.join(', ')}. ` +
      `Add one in Settings, or with "muster account add".`,
  );
}
