import type { ConfigView } from './config.ts';

/** What a new session starts with, as `[presets.NAME]` has it. What it leaves out follows the usual defaults. */
export type Preset = {
  /** A tool's name or a whole command line. */
  tool?: string;
  model?: string;
  extra_args?: string[];
  path?: string;
  group?: string;
  worktree?: boolean;
  task?: string;
};

interface Saved {
  prompts: string;
  presets: Preset;
}

/** The saved prompts or the presets, by name. The engine sends only a file that it has validated. */
export function savedIn<Kind extends keyof Saved>(
  config: ConfigView | null,
  kind: Kind,
): Map<string, Saved[Kind]> {
  const entries = Object.entries(config?.written[kind] ?? {}) as [string, Saved[Kind]][];
  return new Map(entries.sort(([a], [b]) => a.localeCompare(b, undefined, { numeric: true })));
}

/** One line that tells presets apart. */
export function describePreset({ tool, model, path, worktree, task }: Preset): string {
  return [tool, model, path, worktree && 'own worktree', task?.trim().split('\n')[0]]
    .filter(Boolean)
    .join(' · ');
}
