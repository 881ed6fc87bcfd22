import { type ConfigEdit, dottedKey } from '../../shared/config.ts';
import { MusterError } from '../../shared/errors.ts';
import { editUserFile } from '../system/user-file.ts';
import { type ConfigFile, MAX_BYTES } from './config-file.ts';
import { withSecretsKept } from './secrets.ts';

/**
 * The one way to change config.toml. It makes all the edits in one write or none, and keeps comments and layout.
 * The new values are in force when it resolves. With `knownOnly`, a key that would have no effect is refused.
 */
export async function editConfig(
  config: ConfigFile,
  edits: readonly ConfigEdit[],
  { knownOnly = false } = {},
): Promise<void> {
  const { editToml, readToml } = await import('../system/toml/edit-toml.ts');

  function change(text = ''): string | undefined {
    const edited = editToml(text, withSecretsKept(edits, readToml(text)));
    const [before, after] = [config.parse(text), config.parse(edited)];
    if ('error' in after) {
      if ('error' in before && before.error === after.error)
        throw new Error(`line ${before.line} needs fixing first (${before.error})`);
      throw new MusterError('INVALID_INPUT', `${after.error}.`);
    }
    // A key that the user wrote may be unknown, and may still be changed.
    const old = 'error' in before ? config.unknownKeys : before.unknownKeys;
    const unknown = knownOnly && after.unknownKeys.find((key) => !old.includes(key));
    if (unknown) {
      const named = edits.find(({ key }) => key.join('.').startsWith(`${unknown}.`));
      throw new MusterError(
        'INVALID_INPUT',
        `Muster has no setting ${named ? dottedKey(named.key) : unknown}.`,
      );
    }
    return edited === text ? undefined : edited;
  }

  editUserFile(config.path, change, { maxBytes: MAX_BYTES });
  config.refresh();
}
