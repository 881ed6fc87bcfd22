import { basename, join } from 'node:path';
import { parse } from 'jsonc-parser';
import { stringify } from 'smol-toml';
import { z } from 'zod';
import { readTextFile } from '../../system/files.ts';
import type { LaunchRequest } from '../adapter.ts';
import { hasFlag, positionsOfFlags } from '../flags.ts';
import { installByContent } from '../mcp.ts';
import { conversations } from './conversations.ts';

const settingsSchema = z.object({ policyPaths: z.array(z.string()).min(1) });

export const bypassArgs = (userArgs: string[]): number[] =>
  positionsOfFlags(userArgs, ['--approval-mode'], ['--yolo', '-y']);

/** `--policy` replaces the policies that would be read, so those are named again. */
function usersPolicies({ env, userArgs }: LaunchRequest): string[] {
  if (hasFlag(userArgs, '--policy')) return [];
  const folder = conversations.folder(env);
  const settings = settingsSchema.safeParse(parse(readTextFile(join(folder, 'settings.json')) ?? '{}')).data;
  return settings?.policyPaths ?? [join(folder, 'policies')];
}

function policyFor(notes: string[]): string {
  const paths = notes
    .flatMap((path) => [path, basename(path)])
    .map((path) => JSON.stringify(path).replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
  // The lowest priority, so that a rule of the user's own stands.
  const allow = { decision: 'allow', priority: 0 };
  return stringify({
    rule: [
      { ...allow, toolName: 'run_shell_command', commandPrefix: 'muster' },
      {
        ...allow,
        toolName: ['write_file', 'replace'],
        argsPattern: `\\x00"file_path":(?:${paths.join('|')})\\x00`,
      },
    ],
  });
}

export function askFirstArgs(request: LaunchRequest): string[] {
  const { askFirst, installFile } = request;
  if (!askFirst) return [];
  const asking = ['--approval-mode=default'];
  if (!askFirst.conductor) return asking;
  const ours = installByContent(installFile, 'gemini-policy.toml', policyFor(askFirst.conductor.notes));
  // Its folder is Muster's own.
  return [...asking, '--skip-trust', ...[...usersPolicies(request), ours].map((path) => `--policy=${path}`)];
}
