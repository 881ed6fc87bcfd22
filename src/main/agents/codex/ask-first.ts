import { join } from 'node:path';
import { installFile } from '../../system/files.ts';
import type { LaunchRequest } from '../adapter.ts';
import type { Argument } from './arguments.ts';
import { inlineToml } from './hook-config.ts';
import { OWN_SERVERS_OFF } from './mcp-config.ts';

const BYPASS_FLAGS =
  /^(sandbox|ask-for-approval|approve-for-me|full-auto|yolo|dangerously-bypass-approvals-and-sandbox|add-dir)$/;
const BYPASS_KEYS = /^\s*(sandbox_mode|default_permissions)\s*=/;

/** The command then runs outside the sandbox, which would keep it from the engine's socket. */
const RULES = 'prefix_rule(pattern = ["muster"], decision = "allow")\n';

export const isBypass = ({ flag = '', value = '' }: Argument): boolean =>
  BYPASS_FLAGS.test(flag) || (flag === 'config' && BYPASS_KEYS.test(value));

/** Codex asks only to leave its sandbox, so that is read-only. */
export function askFirstArgs({ askFirst, cwd }: LaunchRequest): string[] {
  if (!askFirst) return [];
  const asking = [
    '--ask-for-approval',
    'on-request',
    '-c',
    'approvals_reviewer="user"',
    '--sandbox',
    'read-only',
    ...Object.entries(OWN_SERVERS_OFF).flatMap(([name, off]) => [
      '-c',
      `mcp_servers.${name}=${inlineToml(off)}`,
    ]),
  ];
  if (!askFirst.conductor) return asking;
  // Rules are read only from the user's folder, and from a trusted project's.
  installFile(join(cwd, '.codex', 'rules', 'muster.rules'), RULES);
  return [...asking, '-c', `projects=${inlineToml({ [cwd]: { trust_level: 'trusted' } })}`];
}
