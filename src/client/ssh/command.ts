import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { MusterError } from '../../shared/errors.ts';
import { PACKED } from '../../shared/link-wire.ts';
import type { Remote } from '../../shared/remote.ts';
import { version } from '../install.ts';

/** Where the copy of Muster is, below the host's home folder. */
export const COPY_FOLDER = '.local/share/muster/remote';
/** Begins a line of stderr in which the host says why it cannot serve. */
export const REFUSAL = 'muster-link-refused:';
export const REFUSED_EXIT = 97;
/** Linux allows 128 KB in one argument. */
const MAX_PACKED_CHARS = 120_000;
const MAX_STDERR_CHARS = 8000;

/** These win over the user's ssh config: the host gets no agent, display, ticket, port or tunnel. */
const OPTIONS = [
  '-akx',
  ...[
    'ClearAllForwardings=yes',
    'Tunnel=no',
    'BatchMode=yes',
    'RemoteCommand=none',
    'EscapeChar=none',
    // A master that the user has is still used. One of ours would outlive the link.
    'ControlMaster=no',
    'ConnectTimeout=15',
    'ServerAliveInterval=10',
    'ServerAliveCountMax=3',
    'LogLevel=ERROR',
  ].flatMap((option) => ['-o', option]),
];

export function sshArguments(host: string, command: string, { terminal = false } = {}): string[] {
  return [terminal ? '-t' : '-T', ...OPTIONS, '--', host, command];
}

/** One line with no single quote, backslash or `!`, so that fish and csh pass it to sh unchanged. */
const LAUNCHER = [
  `refuse() { [ -t 2 ] || echo "${REFUSAL} $*" >&2; exit ${REFUSED_EXIT}; }`,
  `cd; d="$HOME/${COPY_FOLDER}"`,
  '[ -f "$d/version" ] || refuse not-installed',
  'read v <"$d/version"; [ "$v" = "$1" ] || refuse version "$v"',
  '[ -x "$d/node" ] || refuse node',
  `exec "$d/node" -- "$d/bin/muster" ${PACKED} "$2"`,
].join('; ');

/** The line that makes a host run its copy of this version with these arguments. */
export function musterCommand({ profile }: Pick<Remote, 'profile'>, args: string[]): string {
  const packed = Buffer.from(JSON.stringify(profile ? ['-p', profile, ...args] : args)).toString('base64');
  if (packed.length > MAX_PACKED_CHARS) {
    throw new MusterError(
      'INVALID_INPUT',
      'The command line is too long for ssh. Pipe long text in, with "--message-file -".',
    );
  }
  return `exec /bin/sh -c '${LAUNCHER}' muster ${version} ${packed}`;
}

export interface SshExit {
  code: number | null;
  /** The end of it. */
  stderr: string;
  /** ssh itself could not be run. */
  error?: Error;
}

export interface Ssh {
  child: ChildProcessWithoutNullStreams;
  /** Never rejects. */
  ended: Promise<SshExit>;
}

/** Resolves when ssh has ended. A ProxyCommand may hold its stderr open for longer. */
export function endOf(child: ReturnType<typeof spawn>): Promise<SshExit> {
  let stderr = '';
  child.stderr?.setEncoding('utf8').on('data', (text: string) => {
    stderr = (stderr + text).slice(-MAX_STDERR_CHARS);
  });
  return new Promise((resolve) => {
    child.on('error', (error) => resolve({ code: null, stderr, error }));
    child.on('close', (code) => resolve({ code, stderr }));
    child.on('exit', () => setTimeout(() => child.stderr?.destroy(), 1000).unref());
  });
}

export function startSsh(host: string, command: string, env: NodeJS.ProcessEnv): Ssh {
  // Without a terminal, a jump host's ssh, which gets none of our options, cannot ask for a password.
  const child = spawn('ssh', sshArguments(host, command), { env, cwd: '/', detached: true });
  child.stdin.on('error', () => {});
  return { child, ended: endOf(child) };
}
