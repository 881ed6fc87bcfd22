import { shallow } from 'zustand/shallow';
import { parentGroup } from '../../../shared/group.ts';
import { useLayout } from '../layout/store.ts';
import { useKeyboard } from '../overlays/keyboard.ts';
import { type Placement, useWorkspace } from '../workspace/store.ts';
import { type Filter, hasStatus, narrows, sessionsWithText } from './filter.ts';
import { buildRows, type Outline, type Row, sessionKey } from './rows.ts';
import { useRows, useSidebar } from './store.ts';

let shown: { filter?: Filter; placements: Placement[] } = { placements: [] };

/** The sessions that pass the filter. */
export const shownPlacements = (): Placement[] => shown.placements;

/** A session that changes state stays while it is selected or under the cursor, so that a key never hits its neighbour. */
function passing(filter: Filter): Placement[] {
  const { placements, sessions } = useWorkspace.getState();
  const { cursor, selected } = useSidebar.getState();
  const wasShown = filter === shown.filter ? shown.placements.map(({ id }) => id) : [];
  const held = new Set(wasShown.filter((id) => selected.has(id) || sessionKey(id) === cursor));
  const found = sessionsWithText(sessions, filter.text);
  return placements.filter(({ id }) => {
    const session = found.get(id);
    return held.has(id) || (session && hasStatus(session, filter.status));
  });
}

/** Only the groups that hold what was found, with nothing folded. */
function narrowed({ groups, placements, newGroupIn }: Outline): Outline {
  const used = new Set(placements.filter(({ archived }) => !archived).map(({ group }) => group));
  // A set also visits what is added on the way, so this reaches the top.
  for (const path of used) used.add(parentGroup(path));
  return {
    groups: groups.filter(({ path }) => used.has(path)).map((group) => ({ ...group, collapsed: false })),
    placements,
    archiveOpen: true,
    newGroupIn,
  };
}

/** Where the cursor goes when its row has gone: to the next row that is left, or else the one before. */
function survivor(before: Row[], index: number, keys: Set<string>): string | undefined {
  const isLeft = ({ key }: Row): boolean => keys.has(key);
  return (before.slice(index).find(isLeft) ?? before.slice(0, index).findLast(isLeft))?.key;
}

function showRows(rows: Row[], isNewFilter: boolean): void {
  const before = useRows.getState();
  const { cursor, selected, anchor } = useSidebar.getState();
  const keys = new Set(rows.map(({ key }) => key));
  const index = before.findIndex(({ key }) => key === cursor);
  const isLost = index >= 0 && !keys.has(cursor ?? '');
  const firstFound = rows.find((row) => row.kind === 'session')?.key;
  const left = [...selected].filter((id) => keys.has(sessionKey(id)));
  useRows.setState(rows, true);
  useSidebar.setState({
    cursor: isNewFilter ? firstFound : isLost ? survivor(before, index, keys) : cursor,
    ...(left.length < selected.size ? { selected: new Set(left), anchor: undefined } : { anchor }),
  });
}

/** Keeps the rows, the cursor and the selection in step with the workspace and the filter. */
export function followOutline(): void {
  let known: (Outline & { filter?: Filter }) | undefined;
  function update(): void {
    const { groups, placements: all } = useWorkspace.getState();
    const { archiveOpen, filter: typed } = useSidebar.getState();
    const { edit } = useKeyboard.getState();
    const filter = narrows(typed) ? typed : undefined;
    const found = filter ? passing(filter) : all;
    const isNewFilter = !!filter && filter !== shown.filter;
    const isSame = found === shown.placements || shallow(found, shown.placements);
    shown = { filter, placements: isSame ? shown.placements : found };
    const outline = {
      ...shown,
      groups,
      archiveOpen,
      folded: useLayout.getState().sidebar.folded,
      newGroupIn: edit?.kind === 'new-group' ? edit.id : undefined,
    };
    if (shallow(outline, known)) return;
    known = outline;
    showRows(buildRows(filter ? narrowed(outline) : outline), isNewFilter);
  }
  update();
  for (const store of [useWorkspace, useSidebar, useLayout, useKeyboard]) store.subscribe(update);
}
