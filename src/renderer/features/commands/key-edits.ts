import type { ConfigEdit } from '../../../shared/config.ts';
import { KEY_SECTIONS, type KeyScope } from '../../../shared/keys.ts';
import { isMac } from '../../bridge.ts';
import { keysOf, useKeymap } from './bindings.ts';
import type { Command } from './command.ts';
import { type Binding, configName, defaultKeys, SCOPES } from './keymap.ts';

/** A change of one command's keys, and those that it would take from other commands. */
export interface KeyChange {
  edits: ConfigEdit[];
  taken: Binding[];
}

/** Keys that are the default are not written, so that the file holds only what the user changed. */
function editFor(command: Command, scope: KeyScope, keys: string[]): ConfigEdit {
  const isDefault = keys.toSorted().join(' ') === defaultKeys(command, scope, isMac).toSorted().join(' ');
  return {
    key: [KEY_SECTIONS[scope], configName(command)],
    value: isDefault ? null : keys.length > 1 ? keys : (keys[0] ?? ''),
  };
}

function plan(command: Command, wanted: [KeyScope, string[]][]): KeyChange {
  const { byKeys } = useKeymap.getState();
  const asked = wanted.flatMap(([, keys]) => keys);
  const taken = asked
    .flatMap((keys) => byKeys.get(keys) ?? [])
    .filter((holder) => holder.command !== command || !wanted.some(([scope]) => scope === holder.scope));
  const losses = taken.map((holder) =>
    editFor(
      holder.command,
      holder.scope,
      keysOf(holder.command, holder.scope).filter((keys) => !asked.includes(keys)),
    ),
  );
  return { taken, edits: [...losses, ...wanted.map(([scope, keys]) => editFor(command, scope, keys))] };
}

/** Adds `next`, takes `old` away, or puts the one in the place of the other. */
export function planKeys(command: Command, scope: KeyScope, old?: string, next?: string): KeyChange {
  const now = keysOf(command, scope);
  const keys = old ? now.map((one) => (one === old ? next : one)) : [...now, next];
  return plan(command, [[scope, [...new Set(keys)].filter((one) => one !== undefined)]]);
}

export function planReset(command: Command): KeyChange {
  return plan(
    command,
    SCOPES.map((scope) => [scope, defaultKeys(command, scope, isMac)]),
  );
}
