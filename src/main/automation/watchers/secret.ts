import { randomBytes } from 'node:crypto';
import type { WatcherSource } from '../../../shared/contract/watchers.ts';
import { MusterError } from '../../../shared/errors.ts';
import { isLoopback } from './address.ts';

/** The secret that a source is to have. A webhook that is given none gets a new one. */
export function secretFor(source: WatcherSource, given: string | undefined): string | undefined {
  const refuse = (cause: string): never => {
    throw new MusterError('INVALID_INPUT', cause);
  };
  if (source.type === 'webhook') return given ?? randomBytes(24).toString('base64url');
  if (source.type === 'github') return given ?? refuse("A GitHub watcher needs the webhook's secret.");
  if (source.type === 'email') return given ?? refuse("An email watcher needs the account's password.");
  const { protocol, hostname } = new URL(source.server);
  if (given && protocol === 'http:' && !isLoopback(hostname)) refuse('A token is sent only over https.');
  if (given && /[^!-~]/.test(given)) refuse('The token has a space or a special character in it.');
  return given;
}
