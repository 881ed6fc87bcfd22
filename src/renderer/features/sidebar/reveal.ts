import { isWithinGroup } from '../../../shared/group.ts';
import { call } from '../../bridge.ts';
import { giveKeyboardTo } from '../overlays/keyboard.ts';
import { attempt } from '../overlays/toast-store.ts';
import { useWorkspace } from '../workspace/store.ts';
import { groupKey } from './rows.ts';
import { clearSelection, setCursor, showSidebar, useSidebar } from './store.ts';

/** Puts the keyboard on a group's row, with the group and those above it unfolded. */
export function revealGroup(group: string): void {
  for (const { path, collapsed } of useWorkspace.getState().groups) {
    if (collapsed && isWithinGroup(group, path))
      attempt(call('group.update', { group: path, collapsed: false }));
  }
  showSidebar();
  useSidebar.setState({ filter: undefined });
  clearSelection();
  setCursor(groupKey(group));
  giveKeyboardTo('sidebar');
}
