import { MusterError } from '../../shared/errors.ts';
import type { LinkFault, Remote } from '../../shared/remote.ts';
import { compareVersions, version } from '../install.ts';
import { REFUSAL, type SshExit } from './command.ts';

export class HostError extends MusterError {
  readonly fault: LinkFault;

  constructor(fault: LinkFault, message: string) {
    super('HOST_UNAVAILABLE', message);
    this.fault = fault;
  }
}

/** A host's words, as a short line that is only text. */
export function quoted(text: string): string {
  return text
    .replace(/[\p{Control}\p{Format}]+/gu, ' ')
    .trim()
    .slice(0, 300);
}

export function versionMismatch({ name }: Remote, theirs: string): HostError {
  const next =
    compareVersions(theirs, version) > 0
      ? 'Update Muster on this machine.'
      : `Run "muster remote update ${name}"; its sessions run on.`;
  return new HostError('version', `${name} has Muster ${quoted(theirs)}, and this is ${version}. ${next}`);
}

function refusal(remote: Remote, kind: string, detail: string): HostError {
  const { name } = remote;
  const update = `"muster remote update ${name}"`;
  if (kind === 'version') return versionMismatch(remote, detail);
  if (kind === 'app') {
    const cause = `The app that is open on ${name} is Muster ${quoted(detail)}, and this is ${version}.`;
    return new HostError('version', `${cause} Update it, or quit it.`);
  }
  if (kind === 'not-installed')
    return new HostError('not-installed', `Muster is not on ${name} yet. Run ${update} to copy it there.`);
  if (kind === 'node')
    return new HostError(
      'node',
      `The Node that Muster used on ${name} is gone. Run ${update} to find another.`,
    );
  return new HostError('engine', `Muster cannot run on ${name}: ${quoted(detail)}`);
}

/** Why ssh ended, and what the user can do about it. */
export function faultOf(remote: Remote, { code, stderr, error }: SshExit): HostError {
  const { name, host } = remote;
  if (error) return new HostError('no-ssh', `Cannot run ssh (${error.message}). Install the OpenSSH client.`);
  const [, kind, detail = ''] = new RegExp(`${REFUSAL} (\\S+) ?(.*)`).exec(stderr) ?? [];
  if (kind) return refusal(remote, kind, detail);
  const said = quoted(stderr.trim().split('\n').at(-1) ?? '').replace(/\.$/, '');
  if (code !== 255 && code !== null && code !== 0)
    return new HostError('engine', `Muster ended on ${name} with exit code ${code}${said && `: ${said}`}.`);
  if (/HOST IDENTIFICATION HAS CHANGED|REVOKED HOST KEY/.test(stderr)) {
    return new HostError(
      'host-key',
      `The host key of ${name} has changed, so this may be another machine. Find out why before you trust it; "ssh ${host}" shows the details.`,
    );
  }
  if (stderr.includes('Host key verification failed')) {
    return new HostError(
      'host-key',
      `ssh does not know the host key of ${name}. Run "ssh ${host}" once, and accept the key if its fingerprint is right.`,
    );
  }
  if (/Permission denied \(|Too many authentication failures/.test(stderr)) {
    return new HostError(
      'login',
      `${name} refused the login. Muster cannot type a password or a passphrase: load your key with "ssh-add", or install it with "ssh-copy-id ${host}".`,
    );
  }
  return new HostError('unreachable', `Cannot reach ${name}: ${said || 'the connection was closed'}.`);
}
