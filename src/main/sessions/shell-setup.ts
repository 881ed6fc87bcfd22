// The variables that `[shell]` gives to every session.
import { readFileSync, statSync } from 'node:fs';
import { isAbsolute, resolve } from 'node:path';
import { quote } from 'shell-quote';
import { messageOf, MusterError } from '../../shared/errors.ts';
import type { Config } from '../config/schema.ts';
import type { Environment } from '../system/environment.ts';
import { expandHome } from '../system/files.ts';
import { environmentAfter } from '../system/login-environment.ts';
import { readEnvFile } from './env-file.ts';

const PATH_START = /^(~|\.{0,2})\//;

/** A folder is none: `.env` is a common name for Python's virtual environment. */
function isFile(path: string): boolean {
  try {
    return !statSync(path).isDirectory();
  } catch {
    return false;
  }
}

/** A shell would trip over a byte order mark or CRLF. A clean file is read in place, as it may look for its neighbours. */
function sourcing(path: string): string {
  const text = readFileSync(path, 'utf8');
  const clean = text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');
  return clean === text ? `. ${quote([path])}` : `muster_file() { :\n${clean}\n}; muster_file`;
}

export async function withShellSetup(
  { env_files, init_script: script, ignore_missing_env_files }: Config['shell'],
  base: Environment,
  cwd: string,
): Promise<Environment> {
  let env = base;
  const pathOf = (written: string): string => resolve(cwd, expandHome(written));

  function isThere(written: string): boolean {
    if (isFile(pathOf(written))) return true;
    if (ignore_missing_env_files) return false;
    throw new MusterError(
      'INVALID_INPUT',
      `There is no file ${pathOf(written)}. Create it, or take it out of [shell] in config.toml.`,
    );
  }

  async function run(what: string, lines: () => string): Promise<void> {
    try {
      env = await environmentAfter(lines(), env, cwd);
    } catch (error) {
      throw new MusterError(
        'INVALID_INPUT',
        `${what} under [shell] failed: ${messageOf(error)}. Run it in bash to see why, or take it out of config.toml.`,
      );
    }
  }

  for (const written of env_files.filter(isThere)) {
    const path = pathOf(written);
    if (isAbsolute(expandHome(written)))
      await run(`The env file ${written}`, () => `set -a\n${sourcing(path)}`);
    // A project's file may have come with a clone or from an agent, so it is read and never run.
    else env = { ...env, ...readEnvFile(path) };
  }
  if (!script) return env;
  const isPath = PATH_START.test(script) && (!/[\s;]/.test(script) || isFile(pathOf(script)));
  if (!isPath) await run('init_script', () => script);
  else if (isThere(script)) await run('init_script', () => sourcing(pathOf(script)));
  return env;
}
