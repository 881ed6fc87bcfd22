import { spawn } from 'node:child_process';
import { endOf, musterCommand, REFUSAL, REFUSED_EXIT, sshArguments } from '../client/ssh/command.ts';
import { faultOf } from '../client/ssh/faults.ts';
import { runOnHost } from '../client/ssh/run.ts';
import type { Remote } from '../shared/remote.ts';
import { plainLines } from './output/text.ts';
import { NOTHING_MORE, type Report } from './verb.ts';

const SSH_FAILED = 255;

/**
 * Has the host's own `muster` run a command line, with this one's stdio and exit code. So each path in it is the
 * host's, no variable of this shell goes there, and no answer is acted on here.
 */
export async function runVerbOnHost(remote: Remote, args: string[]): Promise<Report> {
  const { stdin, stdout, stderr } = process;
  const terminal = Boolean(stdin.isTTY && stdout.isTTY && stderr.isTTY);
  const ssh = spawn('ssh', sshArguments(remote.host, musterCommand(remote, args), { terminal }), {
    stdio: ['inherit', 'inherit', 'pipe'],
  });
  const ended = endOf(ssh);
  // With a terminal the host's stderr comes on stdout, and what comes here is ssh's own.
  if (!terminal) {
    ssh.stderr.on('data', (text: string) =>
      stderr.write(plainLines(text.replace(new RegExp(`${REFUSAL}.*\n`), ''))),
    );
  }
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.once(signal, () => {
      ssh.kill(signal);
      process.kill(process.pid, signal);
    });
  }
  const exit = await ended;
  // The host keeps its reason off a terminal, so it is asked again without one.
  if (terminal && exit.code === REFUSED_EXIT)
    await runOnHost(remote, musterCommand(remote, ['--version']), { env: process.env });
  if (exit.code === null || exit.code === SSH_FAILED || exit.code === REFUSED_EXIT)
    throw faultOf(remote, exit);
  process.exitCode = exit.code;
  return NOTHING_MORE;
}
