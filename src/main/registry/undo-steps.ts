import { MusterError } from '../../shared/errors.ts';
import { groupLabel, isWithinGroup, parentGroup } from '../../shared/group.ts';
import { relocateGroup, type Tree, withGroup } from './groups.ts';
import type { SessionRecord } from './records.ts';

/** Takes one change back, in the tree as it is by then. It throws where that would overwrite a later change. */
export type UndoStep = (now: Tree) => Tree;

function changedSince(what: string): MusterError {
  return new MusterError('CONFLICT', `Nothing was undone, as ${what} since.`);
}

const idsIn = (sessions: SessionRecord[], group: string): string[] =>
  sessions.filter((session) => session.group === group).map(({ id }) => id);

const groupsBeside = ({ groups }: Tree, path: string): string[] =>
  groups.map((group) => group.path).filter((other) => parentGroup(other) === parentGroup(path));

const hasGroup = ({ groups }: Tree, path: string): boolean => groups.some((group) => group.path === path);

/** Whether an item stands where it stood, among those that are in both lists. */
function keptItsPlace(item: string, then: string[], now: string[]): boolean {
  const placeIn = (list: string[], other: Set<string>): number =>
    list.filter((one) => other.has(one)).indexOf(item);
  return now.includes(item) && placeIn(then, new Set(now)) === placeIn(now, new Set(then));
}

/** Puts a session back behind the nearest of those that it followed in its group. */
function reinsert(others: SessionRecord[], session: SessionRecord, then: SessionRecord[]): SessionRecord[] {
  const { id, group } = session;
  const index = then.findIndex((other) => other.id === id);
  const present = new Set(idsIn(others, group));
  const leader = idsIn(then.slice(0, index), group).findLast((other) => present.has(other));
  const earliest = others.findIndex((other) => other.id === leader) + 1;
  const next = others.findIndex((other, at) => at >= earliest && other.group === group);
  return others.toSpliced(Math.min(Math.max(index, earliest), next < 0 ? Infinity : next), 0, session);
}

/** `was` is the session before its move. */
export function undoMove(was: SessionRecord, before: Tree, after: Tree): UndoStep {
  const { id } = was;
  const { group } = after.sessions.find((session) => session.id === id) ?? was;
  return (now) => {
    const session = now.sessions.find((other) => other.id === id);
    if (!session) throw changedSince(`"${was.title}" has been removed`);
    if (!hasGroup(now, group) || !hasGroup(now, was.group))
      throw changedSince(`a group that "${session.title}" was in has been moved, renamed or deleted`);
    if (!keptItsPlace(id, idsIn(after.sessions, group), idsIn(now.sessions, group)))
      throw changedSince(`the place of "${session.title}" has changed`);
    const others = now.sessions.filter((other) => other !== session);
    return { ...now, sessions: reinsert(others, { ...session, group: was.group }, before.sessions) };
  };
}

/** A removal has no other way back, so this yields to later changes where a move would refuse. */
export function undoRemoval(was: SessionRecord, before: Tree): UndoStep {
  const { id, title } = was;
  const idsWhere = (test: (session: SessionRecord) => boolean): Set<string> =>
    new Set(before.sessions.filter(test).map((session) => session.id));
  return (now) => {
    const byId = new Map(now.sessions.map((session) => [session.id, session]));
    if (byId.has(id)) throw changedSince(`"${title}" has come back`);
    const children = idsWhere(({ parentId }) => parentId === id);
    // One that has become its ancestor cannot also be its child.
    const ancestors = new Set([was.parentId ?? '']);
    for (const above of ancestors) ancestors.add(byId.get(above)?.parentId ?? '');
    const namesakes = idsWhere((session) => session.title === title);
    const isTitleTaken = now.sessions.some((other) => other.title === title && !namesakes.has(other.id));
    const restored = {
      ...was,
      title: isTitleTaken ? `${title} (restored)` : title,
      parentId: byId.get(was.parentId ?? '')?.id,
    };
    const others = now.sessions.map((other) =>
      children.has(other.id) && !ancestors.has(other.id) && !other.parentId
        ? { ...other, parentId: id }
        : other,
    );
    return {
      groups: withGroup(now.groups, was.group),
      sessions: reinsert(others, restored, before.sessions),
    };
  };
}

function requireRoomFor(path: string, now: Tree): void {
  const parent = parentGroup(path);
  if (hasGroup(now, path)) throw changedSince(`another group "${path}" has been made`);
  if (parent && !hasGroup(now, parent))
    throw changedSince(`the group "${groupLabel(parent)}" has been moved, renamed or deleted`);
}

export function undoGroupMove(from: string, to: string, before: Tree, after: Tree): UndoStep {
  return (now) => {
    if (!keptItsPlace(to, groupsBeside(after, to), groupsBeside(now, to)))
      throw changedSince(`the group "${groupLabel(to)}" has been moved, renamed or deleted`);
    if (from !== to) requireRoomFor(from, now);
    return relocateGroup(now, to, from, groupsBeside(before, from).indexOf(from));
  };
}

export function undoGroupDeletion(path: string, movedTo: string, before: Tree): UndoStep {
  return (now) => {
    requireRoomFor(path, now);
    const homes = new Map(
      before.sessions.filter(({ group }) => isWithinGroup(group, path)).map(({ id, group }) => [id, group]),
    );
    const sessions = now.sessions.map((session) => {
      const group = homes.get(session.id);
      if (group && session.group !== movedTo) throw changedSince(`"${session.title}" has been moved`);
      return group ? { ...session, group } : session;
    });
    const groups = [...now.groups, ...before.groups.filter((group) => isWithinGroup(group.path, path))];
    return relocateGroup({ groups, sessions }, path, path, groupsBeside(before, path).indexOf(path));
  };
}
