import { parse } from 'smol-toml';
import { readTextFile } from '../../system/files.ts';
import type { TextOnly } from '../adapter.ts';
import { inlineToml } from './hook-config.ts';
import { mcp, OWN_SERVERS_OFF } from './mcp-config.ts';

const FEATURES = [
  'shell_tool',
  'unified_exec',
  'view_image',
  'apps',
  'plugins',
  'multi_agent',
  'goals',
  'browser_use',
  'computer_use',
  'image_generation',
  'default_mode_request_user_input',
];

/** Codex has no one switch. What it still offers, such as its patch tool, meets a read-only sandbox and cannot ask. */
export const textOnly: TextOnly = {
  launch({ env }) {
    const { mcp_servers: servers = {} } = parse(readTextFile(mcp.userConfig(env).path) ?? '');
    const turnedOff = [
      ...Object.entries(OWN_SERVERS_OFF),
      ...Object.keys(servers).map((name) => [name, { enabled: false }]),
    ];
    const overrides = [
      'sandbox_mode="read-only"',
      'approval_policy="never"',
      'web_search="disabled"',
      `mcp_servers=${inlineToml(Object.fromEntries(turnedOff))}`,
      ...FEATURES.map((name) => `features.${name}=false`),
    ];
    return { args: overrides.flatMap((override) => ['-c', override]) };
  },
};
