import { AdvisedError, MusterError } from '../../../shared/errors.ts';
import type { HostFacts, Remote } from '../../../shared/remote.ts';
import { editConfig } from '../../config/edit-config.ts';
import { remotesOf } from '../../config/sections/remotes.ts';
import { refuseAgent } from '../../sessions/caller.ts';
import type { EngineParts, Handlers, Named } from './handler.ts';

export function remoteHandlers(parts: EngineParts): Handlers<Named<'remote'>> {
  const { config, environment, closing } = parts;
  const find = (name: string): Remote | undefined =>
    remotesOf(config.current).find((remote) => remote.name === name);

  function get(name: string): Remote {
    const remote = find(name);
    if (remote) return remote;
    throw new AdvisedError('NOT_FOUND', `There is no remote host "${name}".`, {
      command: '"muster remote list" shows them.',
    });
  }

  async function prepare(remote: Remote, copy: 'always' | 'if-needed' | 'never'): Promise<HostFacts> {
    const { inspect, provision } = await import('../../remotes/provision.ts');
    const options = { env: await environment.get(), signal: closing };
    const found = await inspect(remote, options);
    const { needsCopy, muster } = found.facts;
    if (needsCopy && copy === 'never') {
      const has = muster ? `has Muster ${muster}, which has to be replaced` : 'does not have Muster yet';
      throw new MusterError(
        'NEEDS_CONSENT',
        `${remote.name} ${has}. This version can be copied to ~/.local/share/muster there.`,
      );
    }
    return provision(remote, found, { ...options, shouldCopy: needsCopy || copy === 'always' });
  }

  return {
    'remote.list': () => remotesOf(config.current),

    'remote.get': async ({ name }, { caller }) => {
      await refuseAgent(parts, caller, 'run commands on a remote host');
      return get(name);
    },

    'remote.add': async ({ name, host, profile, copy }, { caller }) => {
      await refuseAgent(parts, caller, 'add a remote host');
      const remote = { name, host, profile: profile || undefined };
      const same = find(name);
      if (same && (same.host !== host || same.profile !== remote.profile))
        throw new MusterError('ALREADY_EXISTS', `"${name}" is already the name of ${same.host}.`);
      const facts = await prepare(remote, copy ? 'if-needed' : 'never');
      if (!same) {
        const value = profile ? { host, profile } : { host };
        await editConfig(config, [{ key: ['remotes', name], value }]);
      }
      return { ...remote, ...facts };
    },

    'remote.update': async ({ name }, { caller }) => {
      await refuseAgent(parts, caller, 'update a remote host');
      const remote = get(name);
      const facts = await prepare(remote, 'always');
      return { ...remote, ...facts };
    },

    // The links are not a profile's, so `routed` does the trying.
    'remote.retry': async ({ name }, { caller }) => {
      await refuseAgent(parts, caller, 'connect to a remote host');
      return get(name);
    },

    'remote.remove': async ({ name }, { caller }) => {
      await refuseAgent(parts, caller, 'remove a remote host');
      const remote = get(name);
      await editConfig(config, [{ key: ['remotes', name], value: null }]);
      return remote;
    },
  };
}
