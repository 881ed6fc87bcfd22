import { join } from 'node:path';
import { z } from 'zod';
import type { Environment } from '../../system/environment.ts';
import { parseJson, readTextFile } from '../../system/files.ts';

const KEYS = ['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN', 'CLAUDE_CODE_OAUTH_TOKEN'];
const signedIn = z.object({ oauthAccount: z.object({}) });

export function outranksSignIn(folder: string, env: Environment): string[] {
  // A gateway needs its own key, and must not be sent the account's.
  if (env.ANTHROPIC_BASE_URL || !KEYS.some((name) => env[name])) return [];
  return signedIn.safeParse(parseJson(readTextFile(join(folder, '.claude.json')) ?? '')).success ? KEYS : [];
}
