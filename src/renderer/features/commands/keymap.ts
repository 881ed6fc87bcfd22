import { KEY_SECTIONS, type KeyScope, type KeyTable } from '../../../shared/keys.ts';
import type { Command } from './command.ts';
import { formatAccelerator, refusalOf } from './keys.ts';
import { SIDEBAR_KEYS } from './sidebar-keys.ts';

export const SCOPES = ['window', 'sidebar'] as const;

export interface Binding {
  command: Command;
  scope: KeyScope;
  keys: string;
}

/** The keys that are in force. */
export interface Keymap {
  /** One table for both scopes, since the window's keys also work in the sidebar. */
  byKeys: Map<string, Binding>;
  byCommand: Map<string, Binding[]>;
  /** What config.toml asks for and does not get. */
  problems: string[];
}

/** A command's name in config.toml: `pane.splitRight` is `pane_split_right`. */
export function configName({ id }: Pick<Command, 'id'>): string {
  return id.replace(/\.|(?=[A-Z])/g, '_').toLowerCase();
}

export function defaultKeys(command: Command, scope: KeyScope, mac: boolean): string[] {
  if (scope === 'window') return command.keys ? [command.keys[mac ? 'mac' : 'other']] : [];
  return (SIDEBAR_KEYS[command.id] ?? []).map((keys) => keys.replace('Mod', mac ? 'Cmd' : 'Ctrl'));
}

/** Why this command may not have these keys, whether or not they are free. */
export function refusalFor({ command, scope, keys }: Binding, mac: boolean): string | undefined {
  if (scope === 'window' && command.sidebarOnly) return 'cannot be used, as this works only in the sidebar';
  return defaultKeys(command, scope, mac).includes(keys) ? undefined : refusalOf(keys, scope, mac);
}

/** Lays the user's keys over the defaults. Of two commands that ask for the same keys, one that the user named wins. */
export function resolveKeymap(
  commands: readonly Command[],
  changed: Record<KeyScope, KeyTable> | undefined,
  mac: boolean,
): Keymap {
  const byName = new Map(commands.map((command) => [configName(command), command]));
  const byKeys = new Map<string, Binding>();
  const problems: string[] = [];
  const named = ({ command, scope }: Binding): string => `${KEY_SECTIONS[scope]}.${configName(command)}`;

  function bind(binding: Binding): void {
    const shown = formatAccelerator(binding.keys, mac);
    const refusal = refusalFor(binding, mac);
    const holder = byKeys.get(binding.keys);
    if (refusal) problems.push(`${named(binding)}: ${shown} ${refusal}.`);
    else if (!holder) byKeys.set(binding.keys, binding);
    else if (holder.command !== binding.command)
      problems.push(`${shown} is the key of both ${named(holder)} and ${named(binding)}. It runs the first.`);
  }

  for (const scope of SCOPES) {
    for (const [name, list] of Object.entries(changed?.[scope] ?? {})) {
      const command = byName.get(name);
      if (command) for (const keys of list) bind({ command, scope, keys });
      else problems.push(`${KEY_SECTIONS[scope]}.${name}: there is no such command.`);
    }
  }
  for (const scope of SCOPES) {
    for (const [name, command] of byName) {
      if (!changed?.[scope][name])
        for (const keys of defaultKeys(command, scope, mac)) bind({ command, scope, keys });
    }
  }
  return { byKeys, byCommand: Map.groupBy(byKeys.values(), ({ command }) => command.id), problems };
}

export function keysIn({ byCommand }: Keymap, command: Command, scope: KeyScope): string[] {
  return (byCommand.get(command.id) ?? []).filter((one) => one.scope === scope).map(({ keys }) => keys);
}
