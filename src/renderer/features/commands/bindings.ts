import { create } from 'zustand';
import type { KeyScope } from '../../../shared/keys.ts';
import { isMac } from '../../bridge.ts';
import { useWorkspace } from '../workspace/store.ts';
import type { Command } from './command.ts';
import { type Keymap, keysIn, resolveKeymap } from './keymap.ts';
import { formatAccelerator } from './keys.ts';
import { COMMANDS } from './table.ts';

/** A component that shows keys uses this, so that it follows when they are changed. */
export const useKeymap = create<Keymap>(() => ({ byKeys: new Map(), byCommand: new Map(), problems: [] }));

export function followKeySettings(): void {
  let known: string | null = null;
  function resolve(): void {
    const { keys } = useWorkspace.getState().settings;
    if (JSON.stringify(keys) === known) return;
    known = JSON.stringify(keys);
    useKeymap.setState(resolveKeymap(COMMANDS, keys, isMac), true);
  }
  resolve();
  useWorkspace.subscribe((now, before) => now.settings !== before.settings && resolve());
}

export const keysOf = (command: Command, scope: KeyScope): string[] =>
  keysIn(useKeymap.getState(), command, scope);

/** A command's first key. In the sidebar, that may be the key of a command that stands for several. */
export function hintOf(command: Command, scope: KeyScope): string | undefined {
  const stand = scope === 'sidebar' && COMMANDS.find(({ standsFor }) => standsFor?.includes(command.id));
  const [keys] = [...keysOf(command, scope), ...(stand ? keysOf(stand, scope) : [])];
  return keys && formatAccelerator(keys, isMac);
}
