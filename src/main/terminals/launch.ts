import { stat } from 'node:fs/promises';
import { MusterError } from '../../shared/errors.ts';
import type { TerminalSpec } from './terminal-host.ts';

export interface Launch {
  argv: string[];
  env: Record<string, string>;
}

/**
 * A command that becomes the spec's program, with the spec's environment and nothing else.
 * tmux and node-pty both add and overwrite variables, so each one travels under a numbered name
 * and `env` unpacks them. No value is ever an argument, where `ps` would show it.
 */
export async function prepareLaunch({ argv, cwd, env }: TerminalSpec): Promise<Launch> {
  const variables = Object.entries(env).map(([name, value]) => `${name}=${value}`);
  if ([...argv, ...variables].some((text) => text.includes('\0'))) {
    throw new MusterError('INVALID_INPUT', 'A command or its environment holds a NUL character. Remove it.');
  }
  const folder = await stat(cwd).catch(() => undefined);
  if (!folder?.isDirectory()) {
    throw new MusterError('NOT_FOUND', `The folder ${cwd} does not exist. Create it, or choose another.`);
  }
  const references = variables.map((_, index) => `\${MUSTER_${index}}`);
  // `env` would take a path with an equals sign for one more variable.
  const program = argv[0]?.includes('=') ? ['/bin/sh', '-c', 'exec "$0" "$@"', ...argv] : argv;
  return {
    argv: ['/usr/bin/env', '-S', ['-i', '--', ...references].join(' '), ...program],
    env: Object.fromEntries(variables.map((variable, index) => [`MUSTER_${index}`, variable])),
  };
}
