import type { Input } from '../../../shared/contract.ts';
import { DEFAULT_GROUP, isWithinGroup, parentGroup } from '../../../shared/group.ts';
import type { Dragged } from '../sessions/drag.ts';
import { parentIn } from './family.ts';
import { groupKey, type Outline, type Row, sessionKey, shownGroups } from './rows.ts';

export type Place = 'before' | 'after' | 'into';

/** What a drop would do, and the row that shows it. */
export type Move = { key: string; place: Place } & (
  { sessions: Input<'edit.moveSessions'> } | { group: Input<'edit.moveGroup'> }
);

type Lists = Pick<Outline, 'groups' | 'placements'>;

/** The share of a group's row, at its top and bottom, where a group lands beside it and not in it. */
const EDGE_SHARE = 0.28;

function sessionsIn({ placements }: Lists, group: string): string[] {
  return placements.filter((other) => other.group === group && !other.archived).map(({ id }) => id);
}

/** Whether two are drawn in one run of rows: under the same parent, and pinned alike. */
function areSiblings({ placements }: Lists, group: string, a: string, b: string): boolean {
  const pinOf = (id: string): string | undefined => placements.find((one) => one.id === id)?.pin;
  return pinOf(a) === pinOf(b) && parentIn(placements, a, group) === parentIn(placements, b, group);
}

function groupsIn({ groups }: Lists, parent: string): string[] {
  return groups.map(({ path }) => path).filter((path) => parentGroup(path) === parent);
}

/** Whether a group may live under `parent`. The default group stays at the top. */
export function canNest(group: string, parent: string): boolean {
  return parent === '' || (group !== DEFAULT_GROUP && !isWithinGroup(parent, group));
}

function sessionsBeside(lists: Lists, sessions: string[], group: string, other: string, place: Place): Move {
  const siblings = sessionsIn(lists, group).filter((id) => !sessions.includes(id));
  const before = siblings[siblings.indexOf(other) + (place === 'after' ? 1 : 0)];
  return { key: sessionKey(other), place, sessions: { sessions, group, before } };
}

function groupAt(lists: Lists, group: string, other: string, place: Place): Move | undefined {
  const parent = place === 'into' ? other : parentGroup(other);
  if (other === group || !canNest(group, parent)) return undefined;
  const index = groupsIn(lists, parent)
    .filter((path) => path !== group)
    .indexOf(other);
  const position = { into: undefined, before: index, after: index + 1 }[place];
  return { key: groupKey(other), place, group: { group, parent, position } };
}

/** Plans a drop on a row, at `height` from 0 (its top) to 1, or below the last row. */
export function planDrop(
  lists: Lists,
  dragged: Dragged,
  row: Row | undefined,
  height: number,
): Move | undefined {
  if (dragged.kind === 'tab') return undefined;
  if (dragged.kind === 'session') {
    const { id, ids: sessions = [id] } = dragged;
    const into = (group: string): Move => ({
      key: groupKey(group),
      place: 'into',
      sessions: { sessions, group },
    });
    if (row?.kind === 'group') return into(row.path);
    if (row?.kind !== 'session' || row.archived || sessions.includes(row.id)) return undefined;
    // A drop changes no parent and no pin, so a line among other rows would promise the wrong place.
    if (!areSiblings(lists, row.group, id, row.id)) return into(row.group);
    return sessionsBeside(lists, sessions, row.group, row.id, height < 0.5 ? 'before' : 'after');
  }
  if (!row) return { key: '', place: 'after', group: { group: dragged.path, parent: '' } };
  if (row.kind === 'session' && !row.archived) return groupAt(lists, dragged.path, row.group, 'into');
  if (row.kind !== 'group') return undefined;
  // Under an open group's row is its content, so a line there would promise the wrong place.
  const showsContent = row.open && sessionsIn(lists, row.path).length + groupsIn(lists, row.path).length > 0;
  const place = height < EDGE_SHARE ? 'before' : height > 1 - EDGE_SHARE && !showsContent ? 'after' : 'into';
  return groupAt(lists, dragged.path, row.path, place);
}

/** Plans moving a row one place among its siblings, with those of them that are selected along with it. */
export function planStep(lists: Lists, row: Row, step: 1 | -1, selected: string[] = []): Move | undefined {
  const place = step > 0 ? 'after' : 'before';
  const next = (siblings: string[], self: string): string | undefined =>
    siblings[siblings.indexOf(self) + step];
  if (row.kind === 'session' && !row.archived) {
    const siblings = sessionsIn(lists, row.group).filter((id) => areSiblings(lists, row.group, id, row.id));
    const moving = selected.includes(row.id) ? siblings.filter((id) => selected.includes(id)) : [row.id];
    const other = next(siblings, moving.at(step > 0 ? -1 : 0) ?? row.id);
    return other ? sessionsBeside(lists, moving, row.group, other, place) : undefined;
  }
  if (row.kind !== 'group') return undefined;
  const other = next(groupsIn({ ...lists, groups: shownGroups(lists) }, parentGroup(row.path)), row.path);
  return other ? groupAt(lists, row.path, other, place) : undefined;
}
