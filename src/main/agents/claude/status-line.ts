import { statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { z } from 'zod';
import { parseJson, readTextFile } from '../../system/files.ts';
import type { LaunchRequest } from '../adapter.ts';
import { hasFlag } from '../flags.ts';
import { GAUGE_VARIABLE, type Gauges, optionalCount, optionalSize, resetTime } from '../gauges.ts';
import { hookCommand } from '../hook-script.ts';
import { conversations } from './transcript.ts';

// Claude Code tells its rate limits to its status line and to nothing else.

/** Keeps its input as the gauge file, and passes it on whether or not that worked. */
const KEEP_SCRIPT = `#!/bin/sh
PATH=/usr/bin:/bin:$PATH
input=$(cat)
umask 077
file=$${GAUGE_VARIABLE}
{ [ -n "$file" ] && printf %s "$input" >"$file.$$" && mv "$file.$$" "$file"; } 2>/dev/null
printf '%s\\n' "$input"
`;

const settingsSchema = z.object({ statusLine: z.unknown().optional() });
const commandSchema = z.looseObject({ type: z.literal('command'), command: z.string().trim().min(1) });

/** Null for a file that cannot be understood, and so may name one. */
function statusLineIn(path: string): unknown {
  if (!statSync(dirname(path), { throwIfNoEntry: false })?.isDirectory()) return undefined;
  const settings = settingsSchema.safeParse(parseJson(readTextFile(path)?.trim() || '{}')).data;
  return settings ? settings.statusLine : null;
}

/** The folder and those above it, and the main checkout of a worktree among them. */
function projectFolders(folder: string): string[] {
  const git = join(folder, '.git');
  const link = statSync(git, { throwIfNoEntry: false })?.isFile() ? readTextFile(git) : '';
  const main = /^gitdir: (.*)\/\.git\/worktrees\//.exec(link ?? '')?.[1];
  const above = dirname(folder) === folder ? [] : projectFolders(dirname(folder));
  return [folder, ...(main ? [resolve(folder, main)] : []), ...above];
}

/**
 * The status line of the user's own settings. Null where Claude Code must choose it: a project's command is not to be
 * run with the trust of the user's.
 */
function usersStatusLine({ cwd, env, userArgs }: LaunchRequest): unknown {
  if (hasFlag(userArgs, '--setting-sources')) return null;
  const own = join(conversations.folder(env), 'settings.json');
  const ofProjects = projectFolders(cwd)
    .flatMap((folder) =>
      ['settings.json', 'settings.local.json'].map((name) => join(folder, '.claude', name)),
    )
    .filter((path) => path !== own && path !== join(env.HOME ?? '', '.claude', 'settings.json'));
  try {
    return ofProjects.some((path) => statusLineIn(path) !== undefined) ? null : statusLineIn(own);
  } catch {
    return null;
  }
}

/** Puts Muster in front of the user's status line, which `given` is if they pass one. Failing that, a hook tells the size. */
export function gaugeSettings(
  request: LaunchRequest,
  given: unknown,
): { statusLine: unknown; onStop: object[] } {
  const keep = hookCommand(request.installFile('claude-status-line.sh', KEEP_SCRIPT));
  const silent = { type: 'command', command: `${keep} >/dev/null` };
  const users = given ?? usersStatusLine(request);
  if (users === undefined) return { statusLine: silent, onStop: [] };
  const theirs = commandSchema.safeParse(users).data;
  if (theirs) return { statusLine: { ...theirs, command: `${keep} | (\n${theirs.command}\n)` }, onStop: [] };
  return { statusLine: given, onStop: [{ hooks: [silent] }] };
}

const tokens = z.number().catch(0);
const window = (minutes: number): z.ZodType<NonNullable<Gauges['limits']>> =>
  z
    .object({ used_percentage: z.number().nonnegative(), resets_at: resetTime })
    .transform((one) => [{ minutes, usedPercent: one.used_percentage, resetsAt: one.resets_at }])
    .catch([]);

const inputSchema = z.object({
  session_id: z.string(),
  cost: z.object({ total_cost_usd: optionalCount }).optional(),
  context_window: z
    .object({
      context_window_size: optionalSize,
      current_usage: z
        .object({
          input_tokens: tokens,
          cache_read_input_tokens: tokens,
          cache_creation_input_tokens: tokens,
          output_tokens: tokens,
        })
        .nullish(),
    })
    .optional(),
  rate_limits: z.object({ five_hour: window(5 * 60), seven_day: window(7 * 24 * 60) }).nullish(),
});

export function readGauges(payload: unknown): Gauges {
  const input = inputSchema.safeParse(payload).data;
  const used = input?.context_window?.current_usage;
  return {
    conversationId: input?.session_id,
    contextTokens:
      used === undefined ? undefined : Object.values(used ?? {}).reduce((sum, count) => sum + count, 0),
    contextSize: input?.context_window?.context_window_size,
    cost: input?.cost?.total_cost_usd,
    limits: Object.values(input?.rate_limits ?? {}).flat(),
  };
}
