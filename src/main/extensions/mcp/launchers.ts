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
import { resolveServer, withCommandSplit } from './resolve.ts';

const NETWORK_VARIABLES = /^((https?|all|no)_proxy|NODE_EXTRA_CA_CERTS|SSL_CERT_(FILE|DIR))$/i;

/** `npx` and `uvx` may have to download the server first. */
const STARTUP_TIMEOUT_MS = 30_000;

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

/** For a server that is reached by its address, with what `[mcps.NAME.server]` starts for it. */
export async function remoteSpec(
  services: Services,
  name: string,
  server: McpDefinition,
  env: Environment,
): Promise<ServerSpec> {
  const spec = { name, key: '', server, baseEnv: {} };
  const {
    command,
    args = [],
    env: own = {},
    health_check,
    startup_timeout,
  } = services.config.current.mcps[name]?.server ?? {};
  if (!command) return spec;
  const program = resolveServer(
    name,
    withCommandSplit({ transport: 'stdio', command, args, env: own, headers: {} }),
    env,
  );
  const readyUrl = health_check
    ? resolveServer(name, { ...server, url: health_check, headers: {} }, env).url
    : server.url;
  const starter = {
    spec: await pooledSpec(services, name, program),
    readyUrl: readyUrl ?? '',
    timeoutMs: startup_timeout || STARTUP_TIMEOUT_MS,
    socket: installPool(services.paths).socket,
  };
  return { ...spec, starter };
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
  const isPlain = Object.keys(headers).length === 0 && !looksSecret(url) && !/[${]/.test(url);
  // Left to the agent, which may then sign in by itself.
  if (transport === 'http' && isPlain && !config.mcps[name]?.server?.command) {
    forget(scriptPath, specPath);
    return { name, url };
  }

  let spec: ServerSpec;
  try {
    const server = resolveServer(name, written, env);
    if (transport === 'stdio' && !isPooled(config, name)) {
      forget(specPath);
      return script(directScript(server));
    }
    spec = await (transport === 'stdio'
      ? pooledSpec(services, name, server)
      : remoteSpec(services, name, server, env));
  } catch (error) {
    // The agent shows it as failed, and the session still starts.
    return script(`echo ${word(messageOf(error))} >&2\nexit 1`);
  }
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
