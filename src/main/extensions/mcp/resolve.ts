import { existsSync } from 'node:fs';
import { parse } from 'shell-quote';
import { MusterError } from '../../../shared/errors.ts';
import type { McpDefinition } from '../../../shared/mcp.ts';
import { mapTexts } from '../../agents/mcp.ts';
import type { Environment } from '../../system/environment.ts';
import { expandHome } from '../../system/files.ts';

const REFERENCE = /\$\{([A-Za-z_]\w*)(?::-([^{}]*))?\}/g;

/** People write a whole command line as the command, as a server's README shows it. */
export function withCommandSplit<Server extends McpDefinition>(server: Server): Server {
  const { command = '', args } = server;
  if (!/\s/.test(command) || existsSync(expandHome(command))) return server;
  const words = parse(command, (name) => `\${${name}}`).map((word) =>
    typeof word === 'string' ? word : 'pattern' in word ? word.pattern : undefined,
  );
  if (words.includes(undefined) || words[0]?.includes('='))
    return { ...server, command: '/bin/sh', args: ['-c', `${command} "$@"`, 'sh', ...args] };
  return { ...server, command: words[0], args: [...(words.slice(1) as string[]), ...args] };
}

/** Fills in `${VARIABLE}`. One that is not set is passed to `missing`. */
export function expand(text: string, env: Environment, missing: (variable: string) => string): string {
  return text.replace(REFERENCE, (_, variable: string, fallback?: string) => {
    const value = Object.hasOwn(env, variable) ? env[variable] : undefined;
    return (value || fallback) ?? value ?? missing(variable);
  });
}

/** A server as it is to be run under this environment. */
export function resolveServer(name: string, written: McpDefinition, env: Environment): McpDefinition {
  const { transport, description: _, ...values } = written;
  const used =
    transport === 'stdio' ? { ...values, url: undefined, headers: {} } : { ...values, args: [], env: {} };
  const server = mapTexts({ ...used, transport }, (text) =>
    expand(text, env, (variable) => {
      throw new MusterError(
        'INVALID_INPUT',
        `The MCP server "${name}" needs the variable ${variable}, which is not set. Export it in your shell's start-up file.`,
      );
    }),
  );
  const { command, args, cwd, url = '' } = server;
  if (transport === 'stdio' ? !command : !URL.canParse(url)) {
    const cause = transport === 'stdio' ? 'command is empty' : 'url is not a valid address';
    throw new MusterError('INVALID_INPUT', `The MCP server "${name}" cannot be used: its ${cause}.`);
  }
  return {
    ...server,
    command: command && expandHome(command),
    args: args.map(expandHome),
    cwd: cwd && expandHome(cwd),
  };
}
