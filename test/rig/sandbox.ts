import { execFile, execFileSync } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { createClient } from '../../src/client/client.ts';
import { homePaths, type HomePaths, profilePaths } from '../../src/client/home.ts';
import type { Call } from '../../src/shared/contract.ts';
import type { Session, SessionState } from '../../src/shared/session.ts';
import { endProcess, processesMentioning } from './processes.ts';

/** OpenCode alone can take 20 s of it to start, on two busy cores. */
const WAIT_MS = 60_000;
const EXIT_WAIT_MS = 15_000;

export const MUSTER = join(import.meta.dirname, '..', '..', 'bin', 'muster');

export interface SandboxOptions {
  /** The text of config.toml. */
  config?: string;
  env?: Record<string, string>;
  /** The name of the HOME folder. */
  homeName?: string;
  /** The folder to make it in. */
  within?: string;
}

export interface RunOptions {
  cwd?: string;
  /** Added to the sandbox's own; undefined unsets a variable. */
  env?: Record<string, string | undefined>;
  input?: string;
}

export interface RunResult {
  code: number;
  stdout: string;
  stderr: string;
}

export interface Sandbox {
  root: string;
  /** HOME. Muster's home is the default `.muster` in it. */
  home: string;
  /** First on the PATH, also in login shells. */
  bin: string;
  env: Record<string, string>;
  paths: HomePaths;
  /** Makes `~/NAME`, a git repository with one commit. */
  project(name: string): string;
  /** Puts an executable in `bin`. Without a `#!` line it is run by sh. */
  script(name: string, text: string): string;
  writeConfig(toml: string): void;
  /** Runs the built command on plain Node. */
  muster(args: string[], options?: RunOptions): Promise<RunResult>;
  /** Runs the command with `--json`, and throws unless it exits with 0. */
  json<Value = Record<string, unknown>>(...args: string[]): Promise<Value>;
  /** The contract over the socket. Starts an engine if none runs. */
  call: Call;
  untilState(session: string, state: SessionState): Promise<Session>;
  /** Stops everything and deletes the folder. Throws if a process had to be killed. */
  dispose(): Promise<void>;
}

/** Lays out a scratch home, and returns an environment that owes nothing to this machine's. */
function prepare(root: string, home: string, bin: string): Record<string, string> {
  const node = process.env.MUSTER_TEST_NODE;
  if (!node) throw new Error('MUSTER_TEST_NODE is not set. Use "npm test" or scripts/run.mjs.');
  const cache = join(home, '.cache');
  const temporary = join(root, 'tmp');
  for (const folder of [bin, temporary, join(cache, 'muster')]) mkdirSync(folder, { recursive: true });
  symlinkSync(node, join(bin, 'node'));
  symlinkSync(dirname(process.execPath), join(cache, 'muster', `electron-${process.versions.electron}`));
  // A config that names a remote host must not reach one. The sshd rig replaces this.
  writeFileSync(join(bin, 'ssh'), '#!/bin/sh\necho "This sandbox has no ssh." >&2\nexit 255\n', {
    mode: 0o755,
  });
  // Debian's /etc/profile resets PATH in login shells.
  writeFileSync(join(home, '.profile'), `PATH='${bin}':$PATH\nexport PATH\n`);
  writeFileSync(join(home, '.gitconfig'), '[user]\n\tname = Sandbox\n\temail = sandbox@example.invalid\n');
  return {
    HOME: home,
    PATH: `${bin}:/usr/bin:/bin`,
    SHELL: '/bin/bash',
    LANG: 'C.UTF-8',
    TMPDIR: temporary,
    XDG_CACHE_HOME: cache,
  };
}

/** A scratch home for one Muster, with no engine running yet. */
export function createSandbox(options: SandboxOptions = {}): Sandbox {
  const root = realpathSync(mkdtempSync(join(options.within ?? tmpdir(), 'muster-')));
  const home = join(root, options.homeName ?? 'home');
  const bin = join(root, 'bin');
  const env = { ...prepare(root, home, bin), ...options.env };
  const paths = homePaths(env);

  function muster(args: string[], run: RunOptions = {}): Promise<RunResult> {
    return new Promise((resolve, reject) => {
      const settings = { cwd: run.cwd ?? home, env: { ...env, ...run.env }, maxBuffer: Infinity };
      const child = execFile(
        join(bin, 'node'),
        ['--', MUSTER, ...args],
        settings,
        (error, stdout, stderr) => {
          const code = error ? error.code : 0;
          if (typeof code === 'number') resolve({ code, stdout, stderr });
          else reject(error);
        },
      );
      // The command may exit without reading its input.
      child.stdin?.on('error', () => {}).end(run.input);
    });
  }

  async function json<Value>(...args: string[]): Promise<Value> {
    const { code, stdout, stderr } = await muster([...args, '--json']);
    if (code !== 0) throw new Error(`muster ${args.join(' ')} exited with ${code}:\n${stdout}${stderr}`);
    return JSON.parse(stdout) as Value;
  }

  const client = createClient(paths, { startEngine: () => json('status') });

  async function untilState(session: string, state: SessionState): Promise<Session> {
    for (const deadline = Date.now() + WAIT_MS; ; await pause(25)) {
      const found = await client.call('session.get', { session });
      if (found.state === state) return found;
      if (Date.now() < deadline) continue;
      const screen = await client.call('session.paneText', { session }).then(({ text }) => text, String);
      throw new Error(`${session} is not ${state}: ${JSON.stringify(found)}\n${screen.trim().slice(-1200)}`);
    }
  }

  async function dispose(): Promise<void> {
    client.close();
    const shutdown = await muster(['shutdown', '--stop-sessions']);
    const deadline = Date.now() + (shutdown.code === 0 ? EXIT_WAIT_MS : 0);
    let left = processesMentioning(root);
    for (; left.length > 0 && Date.now() < deadline; left = processesMentioning(root)) await pause(50);
    for (const { pid } of left) endProcess(pid);
    const profiles = existsSync(paths.profiles) ? readdirSync(paths.profiles) : [];
    for (const folder of [root, paths.sockets, ...profiles.map((name) => profilePaths(paths, name).sockets)])
      rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
    if (left.length > 0) {
      const list = left.map(({ pid, text }) => `${pid} ${text.slice(0, 200)}`).join('\n');
      throw new Error(`Processes outlived the shutdown:\n${list}\n${shutdown.stderr}`);
    }
  }

  function writeConfig(toml: string): void {
    mkdirSync(paths.root, { recursive: true, mode: 0o700 });
    writeFileSync(paths.config, toml);
  }

  function project(name: string): string {
    const cwd = join(home, name);
    mkdirSync(cwd, { recursive: true });
    writeFileSync(join(cwd, 'README.md'), `# ${name}\n`);
    const commands = 'git init -q -b main && git add . && git commit -q --allow-empty -m "First commit"';
    execFileSync('/bin/sh', ['-c', commands], { cwd, env });
    return cwd;
  }

  function script(name: string, text: string): string {
    const path = join(bin, name);
    writeFileSync(path, text.startsWith('#!') ? text : `#!/bin/sh\n${text}\n`, { mode: 0o755 });
    return path;
  }

  if (options.config !== undefined) writeConfig(options.config);
  const { call } = client;
  return {
    root,
    home,
    bin,
    env,
    paths,
    project,
    script,
    writeConfig,
    muster,
    json,
    call,
    untilState,
    dispose,
  };
}
