import type { Input } from '../../../shared/contract.ts';
import { DEFAULT_GROUP, isWithinGroup, parentGroup } from '../../../shared/group.ts';
import type { Dragged } from '../sessions/drag.ts';
import { parentIn } from './family.ts';
import { groupKey, type Outline, type Row, sessionKey, shownGroups } from './rows.ts';

export type Place = 'before' | 'after' | 'into';

/** What a drop would do, and the row that shows it. */
export type Move = { key: string; place: Place } & (
  { session: Input<'session.move'> } | { group: Input<'group.move'> }
);

type Lists = Pick<Outline, 'groups' | 'placements'>;

/** The share of a group's row, at its top and bottom, where a group lands beside it and not in it. */
const EDGE_SHARE = 0.28;

function sessionsIn({ placements }: Lists, group: string): string[] {
  return placements.filter((other) => other.group === group && !other.archived).map(({ id }) => id);
}

function areSiblings({ placements }: Lists, group: string, a: string, b: string): boolean {
  return parentIn(placements, a, group) === parentIn(placements, b, group);
}

function groupsIn({ groups }: Lists, parent: string): string[] {
  return groups.map(({ path }) => path).filter((path) => parentGroup(path) === parent);
}

/** Whether a group may live under `parent`. The default group stays at the top. */
export function canNest(group: string, parent: string): boolean {
  return parent === '' || (group !== DEFAULT_GROUP && !isWithinGroup(parent, group));
}

function sessionBeside(lists: Lists, session: string, group: string, other: string, place: Place): Move {
  const siblings = sessionsIn(lists, group).filter((id) => id !== session);
  const before = siblings[siblings.indexOf(other) + (place === 'after' ? 1 : 0)];
  return { key: sessionKey(other), place, session: { session, group, before } };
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
  if (dragged.kind === 'session') {
    if (row?.kind === 'group')
      return { key: row.key, place: 'into', session: { session: dragged.id, group: row.path } };
    if (row?.kind !== 'session' || row.archived || row.id === dragged.id) return undefined;
    // A drop changes no parent, so a line among another's children would promise the wrong place.
    if (!areSiblings(lists, row.group, dragged.id, row.id))
      return { key: groupKey(row.group), place: 'into', session: { session: dragged.id, group: row.group } };
    return sessionBeside(lists, dragged.id, row.group, row.id, height < 0.5 ? 'before' : 'after');
  }
  if (!row) return { key: '', place: 'after', group: { group: dragged.path, parent: '' } };
  if (row.kind === 'session' && !row.archived) return groupAt(lists, dragged.path, row.group, 'into');
  if (row.kind !== 'group') return undefined;
  // Under an open group's row is its content, so a line there would promise the wrong place.
  const showsContent = row.open && sessionsIn(lists, row.path).length + groupsIn(lists, row.path).length > 0;
  const place = height < EDGE_SHARE ? 'before' : height > 1 - EDGE_SHARE && !showsContent ? 'after' : 'into';
  return groupAt(lists, dragged.path, row.path, place);
}

/** Plans moving a row one place among its siblings. */
export function planStep(lists: Lists, row: Row, step: 1 | -1): Move | undefined {
  const place = step > 0 ? 'after' : 'before';
  const next = (siblings: string[], self: string): string | undefined =>
    siblings[siblings.indexOf(self) + step];
  if (row.kind === 'session' && !row.archived) {
    const other = next(
      sessionsIn(lists, row.group).filter((id) => areSiblings(lists, row.group, id, row.id)),
      row.id,
    );
    return other ? sessionBeside(lists, row.id, row.group, other, place) : undefined;
  }
  if (row.kind !== 'group') return undefined;
  const other = next(groupsIn({ ...lists, groups: shownGroups(lists) }, parentGroup(row.path)), row.path);
  return other ? groupAt(lists, row.path, other, place) : undefined;
}
