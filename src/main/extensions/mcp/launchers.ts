import { hash } from 'node:crypto';
import { rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { messageOf } from '../../../shared/errors.ts';
import type { McpDefinition } from '../../../shared/mcp.ts';
import type { LaunchServer } from '../../agents/mcp.ts';
import { looksSecret } from '../../config/mcp-secrets.ts';
import type { Services } from '../../sessions/services.ts';
import { type Environment, loginPartOf } from '../../system/environment.ts';
import { installFile } from '../../system/files.ts';
import { isPooled, requireServer } from './catalogue.ts';
import { installPool } from './pool/install.ts';
import type { ServerSpec } from './pool/protocol.ts';
import { resolveServer } from './resolve.ts';

const NETWORK_VARIABLES = /^((https?|all|no)_proxy|NODE_EXTRA_CA_CERTS|SSL_CERT_(FILE|DIR))$/i;

const word = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;

/** For the servers in agents' user configs, which also run outside Muster. */
export const globalLaunchers = ({ paths }: Services): string => join(paths.root, 'mcp', 'global');

/** A shared process owes nothing to the session that happens to need it first, but for what its definition names. */
export async function pooledSpec(
  { environment }: Services,
  name: string,
  server: McpDefinition,
): Promise<ServerSpec> {
  const login = await environment.get();
  const network = Object.entries(login).filter(([variable]) => NETWORK_VARIABLES.test(variable));
  return {
    name,
    key: hash('sha256', JSON.stringify([name, server])),
    server: { ...server, cwd: server.cwd ?? homedir() },
    baseEnv: { ...loginPartOf(login), ...Object.fromEntries(network) },
  };
}

function directScript({ command = '', args, env, cwd }: McpDefinition): string {
  return [
    ...(cwd ? [`cd -- ${word(cwd)} || exit`] : []),
    ...Object.entries(env).map(([variable, value]) => `export ${variable}=${word(value)}`),
    `exec ${[command, ...args].map(word).join(' ')}`,
  ].join('\n');
}

/**
 * Makes a server into something that every agent can take, and that holds no secret: a plain address, or an
 * owner-only script in `folder`. So no value passes through an argument, or through an agent's own rules for `$`.
 */
export async function launcherFor(
  services: Services,
  name: string,
  env: Environment,
  folder: string,
): Promise<LaunchServer> {
  const config = services.config.current;
  const written = requireServer(config, name);
  const [scriptPath, specPath] = [join(folder, name), join(folder, `${name}.json`)];
  const script = (text: string): LaunchServer => ({
    name,
    command: installFile(scriptPath, `#!/bin/sh\n${text}\n`, 0o700),
  });
  const forget = (...paths: string[]): void => paths.forEach((path) => rmSync(path, { force: true }));
  const { transport, url = '', headers } = written;
  // Left to the agent, which may then sign in by itself.
  if (transport === 'http' && Object.keys(headers).length === 0 && !looksSecret(url) && !/[${]/.test(url)) {
    forget(scriptPath, specPath);
    return { name, url };
  }

  let server: McpDefinition;
  try {
    server = resolveServer(name, written, env);
  } catch (error) {
    // The agent shows it as failed, and the session still starts.
    return script(`echo ${word(messageOf(error))} >&2\nexit 1`);
  }
  if (transport === 'stdio' && !isPooled(config, name)) {
    forget(specPath);
    return script(directScript(server));
  }
  const spec =
    transport === 'stdio' ? await pooledSpec(services, name, server) : { name, key: '', server, baseEnv: {} };
  installFile(specPath, JSON.stringify(spec));
  const { program, socket } = installPool(services.paths);
  const run = (...args: string[]): string =>
    [process.execPath, '--no-warnings', program, ...args].map(word).join(' ');
  return script(
    `unset NODE_OPTIONS\nexport ELECTRON_RUN_AS_NODE=1\n${
      transport === 'stdio'
        ? `${run('bridge', socket, specPath)} | cat`
        : `NODE_USE_ENV_PROXY=1 exec ${run('relay', specPath)}`
    }`,
  );
}
