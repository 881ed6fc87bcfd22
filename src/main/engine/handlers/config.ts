import type { ConfigTable, ConfigView } from '../../../shared/config.ts';
import { editConfig } from '../../config/edit-config.ts';
import { withoutSecrets } from '../../config/secrets.ts';
import { refuseAgent } from '../../sessions/caller.ts';
import type { EngineParts, Handlers, Named } from './handler.ts';

export function configHandlers(parts: EngineParts): Handlers<Named<'config'>> {
  const { config } = parts;

  /** As JSON, so that the window and the socket get the same, also of a date. */
  const plain = (table: object): ConfigTable => JSON.parse(JSON.stringify(table)) as ConfigTable;
  const view = (secrets = false): ConfigView => ({
    path: config.path,
    written: secrets ? plain(config.written) : withoutSecrets(plain(config.written)),
    defaults: plain(config.defaults),
  });

  return {
    'config.get': async ({ secrets }, { caller }) => {
      if (secrets) await refuseAgent(parts, caller, 'read the secrets in config.toml');
      return view(secrets);
    },
    'config.set': async ({ edits }, { caller }) => {
      // Settings name commands that Muster runs, which would be a way out of an agent's sandbox.
      await refuseAgent(parts, caller, "change Muster's settings");
      await editConfig(config, edits, { knownOnly: true });
      return view();
    },
  };
}
