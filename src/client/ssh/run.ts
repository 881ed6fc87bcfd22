import type { Remote } from '../../shared/remote.ts';
import { startSsh } from './command.ts';
import { faultOf, HostError } from './faults.ts';

const MAX_OUTPUT_CHARS = 16 * 1024 * 1024;

export interface RunOptions {
  env: NodeJS.ProcessEnv;
  input?: string;
  timeoutMs?: number;
  signal?: AbortSignal;
}

/** Runs one command on a host, and resolves to its output. */
export async function runOnHost(
  remote: Remote,
  command: string,
  { env, input, timeoutMs = 60_000, signal }: RunOptions,
): Promise<string> {
  const { child, ended } = startSsh(remote.host, command, env);
  let failure: string | undefined;
  function giveUp(reason: string): void {
    failure ??= reason;
    child.stdout.destroy();
    child.kill('SIGKILL');
  }
  const onAbort = (): void => giveUp('had not finished when Muster closed');
  const timer = setTimeout(giveUp, timeoutMs, `did not finish within ${timeoutMs / 1000} s`);
  signal?.addEventListener('abort', onAbort);
  let output = '';
  child.stdout.setEncoding('utf8').on('data', (text: string) => {
    output += text;
    if (output.length > MAX_OUTPUT_CHARS) giveUp('printed without end');
  });
  child.stdin.end(input);
  const exit = await ended;
  clearTimeout(timer);
  signal?.removeEventListener('abort', onAbort);
  if (failure) throw new HostError('unreachable', `${remote.name} ${failure}.`);
  if (exit.code !== 0) throw faultOf(remote, exit);
  return output;
}
