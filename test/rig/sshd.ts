import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createConnection, createServer, type Server, type Socket } from 'node:net';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { createSandbox, type Sandbox, type SandboxOptions } from './sandbox.ts';

export interface SshHost {
  /** The host's own home, engine and tmux. */
  sandbox: Sandbox;
  /** Holds the keys, `known_hosts`, `authorized_keys` and `ssh_config`. */
  folder: string;
  /** Makes `ssh` in a sandbox lead here, whatever host it names. */
  trust(local: Sandbox): void;
  /** The same, and then `muster remote add NAME`. */
  addTo(local: Sandbox, name: string): Promise<void>;
  /** Ends every connection, and each new one until `restore`. */
  cut(): void;
  /** The open connections stay open and carry nothing more, as after a laptop's sleep. */
  freeze(): void;
  restore(): void;
  /** Those that are open now. */
  connections(): number;
  dispose(): Promise<void>;
}

export interface SshHostOptions extends SandboxOptions {
  /** Added in each direction. */
  delayMs?: number;
}

async function listenOnLoopback(server: Server): Promise<number> {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return (server.address() as AddressInfo).port;
}

/** Only what the tests' own key asks of a second home, on loopback. */
function serverConfig(folder: string, port: number, env: Record<string, string>): string {
  const variables = Object.entries(env).map(([name, value]) => `"${name}=${value}"`);
  return `ListenAddress 127.0.0.1:${port}
HostKey ${folder}/host_key
AuthorizedKeysFile ${folder}/authorized_keys
AuthenticationMethods publickey
PidFile none
StrictModes no
UsePAM no
PermitUserRC no
PrintLastLog no
MaxStartups 100
SetEnv ${variables.join(' ')}
`;
}

async function startDaemon(folder: string, env: Record<string, string>): Promise<[number, () => void]> {
  // Debian's service makes this, and sshd needs it when run by root.
  if (process.platform === 'linux' && process.getuid?.() === 0) mkdirSync('/run/sshd', { recursive: true });
  const finder = createServer();
  const port = await listenOnLoopback(finder);
  await once(finder.close(), 'close');
  const config = join(folder, 'sshd_config');
  writeFileSync(config, serverConfig(folder, port, env));
  const daemon = spawn('/usr/sbin/sshd', ['-D', '-e', '-f', config], {
    env: {},
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  let log = '';
  await new Promise<void>((resolve, reject) => {
    daemon.stderr.on('data', (chunk) => (log += chunk).includes('Server listening') && resolve());
    daemon.on('error', reject).on('exit', () => reject(new Error(`sshd did not start:\n${log}`)));
  });
  return [port, () => void daemon.kill()];
}

/** A real sshd on loopback, behind a relay that can be cut. It owes nothing to this machine's keys or ssh config. */
export async function startSshHost({ delayMs, ...options }: SshHostOptions = {}): Promise<SshHost> {
  const sandbox = createSandbox(options);
  const folder = join(sandbox.root, 'ssh');
  // The sandbox's `node` may be too old for an engine, so Electron's stands in for a newer one.
  const newerNode = join(sandbox.root, 'newer-node');
  for (const path of [folder, newerNode]) mkdirSync(path);
  symlinkSync(process.execPath, join(newerNode, 'node'));
  for (const key of ['host_key', 'user_key'])
    execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-C', '', '-f', join(folder, key)]);
  const publicKey = (key: string): string => readFileSync(join(folder, `${key}.pub`), 'utf8');
  writeFileSync(join(folder, 'authorized_keys'), publicKey('user_key'));
  writeFileSync(join(folder, 'known_hosts'), `test-host ${publicKey('host_key')}`);
  const [daemonPort, stopDaemon] = await startDaemon(folder, {
    ...sandbox.env,
    PATH: `${sandbox.env.PATH}:${newerNode}`,
    ELECTRON_RUN_AS_NODE: '1',
  });

  const sockets = new Set<Socket>();
  let isCut = false;
  function carry(from: Socket, to: Socket): void {
    sockets.add(from.setNoDelay());
    const later = (act: () => void): void => (delayMs ? void setTimeout(act, delayMs) : act());
    from.on('error', () => {}).on('data', (chunk) => later(() => to.write(chunk)));
    from.on('close', () => {
      sockets.delete(from);
      later(() => to.destroySoon());
    });
  }
  const relay = createServer((near) => {
    if (isCut) return void near.destroy();
    const far = createConnection(daemonPort, '127.0.0.1');
    carry(near, far);
    carry(far, near);
  });
  const config = join(folder, 'ssh_config');
  writeFileSync(
    config,
    `HostName 127.0.0.1
Port ${await listenOnLoopback(relay)}
User ${userInfo().username}
HostKeyAlias test-host
UserKnownHostsFile ${folder}/known_hosts
GlobalKnownHostsFile /dev/null
UpdateHostKeys no
IdentityFile ${folder}/user_key
IdentitiesOnly yes
IdentityAgent none
`,
  );

  const trust = (local: Sandbox): void => void local.script('ssh', `exec /usr/bin/ssh -F '${config}' "$@"`);
  function cut(): void {
    isCut = true;
    for (const socket of sockets) socket.destroy();
  }
  return {
    sandbox,
    folder,
    trust,
    async addTo(local, name) {
      trust(local);
      await local.json('remote', 'add', name, 'test-host', '--yes');
    },
    cut,
    freeze: () => sockets.forEach((socket) => socket.removeAllListeners('data').resume()),
    restore: () => void (isCut = false),
    connections: () => Math.ceil(sockets.size / 2),
    async dispose() {
      cut();
      relay.close();
      stopDaemon();
      await sandbox.dispose();
    },
  };
}
