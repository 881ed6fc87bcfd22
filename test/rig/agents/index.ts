import { appendFileSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { PREAPPROVED, shellQuote } from '../mock-model/steps.ts';
import type { Sandbox } from '../sandbox.ts';
import { isInSuite } from '../suite.ts';
import { claude } from './claude.ts';
import { codex } from './codex.ts';
import { gemini } from './gemini.ts';
import { opencode } from './opencode.ts';
import { pi } from './pi.ts';
import { CLIS } from './setup.ts';

const SETUPS = { claude, codex, gemini, opencode, pi };

export type AgentName = keyof typeof SETUPS;
export const AGENTS = Object.keys(SETUPS) as AgentName[];
/** For the `*.agents.test.ts` files, which both suites run. */
export const SUITE_AGENTS = AGENTS.filter(isInSuite);

export interface InstallOptions {
  /** The folders that the user has trusted. Any other raises the trust dialog. */
  trusted?: string[];
}

/**
 * Puts a real CLI on the sandbox's PATH, with the files and login-shell variables of a user whose model is the
 * mock. Its bare name then reaches the prompt, and a scripted `shell` step asks permission.
 */
export function installAgent(
  sandbox: Pick<Sandbox, 'home' | 'bin' | 'script'>,
  name: AgentName,
  model: { url: string },
  { trusted = [] }: InstallOptions = {},
): void {
  const { files, env, launcher } = SETUPS[name]({ url: model.url, trusted });
  for (const [file, content] of Object.entries(files)) {
    const path = join(sandbox.home, file);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content, null, 2));
  }
  const exports = Object.entries(env).map(([key, value]) => `export ${key}=${shellQuote(value)}\n`);
  appendFileSync(join(sandbox.home, '.profile'), exports.join(''));

  sandbox.script(PREAPPROVED, 'exec /bin/sh -c "$1"');
  rmSync(join(sandbox.bin, name), { force: true });
  if (launcher) sandbox.script(name, launcher);
  else symlinkSync(join(CLIS, name), join(sandbox.bin, name));
}
