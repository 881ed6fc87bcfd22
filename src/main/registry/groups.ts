import { AdvisedError, MusterError } from '../../shared/errors.ts';
import {
  DEFAULT_GROUP,
  type Group,
  groupName,
  isWithinGroup,
  joinGroup,
  parentGroup,
} from '../../shared/group.ts';
import type { RegistryData, SessionRecord } from './records.ts';

const MAX_DEPTH = 16;

export type Tree = Pick<RegistryData, 'groups' | 'sessions'>;

/** A path as typed, tidied. '' and 'root' name the default group. */
export function normalizeGroup(typed: string): string {
  const names = typed
    .split('/')
    .map((name) => name.trim())
    .filter(Boolean);
  if (names.length > MAX_DEPTH) {
    throw new MusterError('INVALID_INPUT', `Groups nest at most ${MAX_DEPTH} deep. Choose a shorter path.`);
  }
  const path = names.join('/');
  return path === '' || path === 'root' ? DEFAULT_GROUP : path;
}

/** Finds a group by its path or, if only one group has it, by its own name. */
export function findGroup(groups: Group[], typed: string): Group {
  const path = normalizeGroup(typed);
  const exact = groups.find((group) => group.path === path);
  if (exact) return exact;
  const named = groups.filter((group) =>
    [group.path, groupName(group.path)].some((name) => name.toLowerCase() === path.toLowerCase()),
  );
  if (named.length > 1) {
    const paths = named.map((group) => group.path).join(', ');
    throw new MusterError(
      'AMBIGUOUS',
      `"${typed}" matches ${named.length} groups: ${paths}. Use the whole path.`,
    );
  }
  if (!named[0])
    throw new AdvisedError('NOT_FOUND', `There is no group "${typed}".`, {
      command: 'See "muster group list".',
    });
  return named[0];
}

/** Where a child of `parent` goes in the list, to be number `position` among its siblings, or the last. */
function insertionIndex(groups: Group[], parent: string, position = Infinity): number {
  const next = groups.filter((group) => parentGroup(group.path) === parent)[position];
  if (next) return groups.indexOf(next);
  return parent ? groups.findLastIndex((group) => isWithinGroup(group.path, parent)) + 1 : groups.length;
}

/** The list with this group and those above it. It is the same list if they were there. */
export function withGroup(groups: Group[], path: string): Group[] {
  if (path === '' || groups.some((group) => group.path === path)) return groups;
  const withParents = withGroup(groups, parentGroup(path));
  return withParents.toSpliced(insertionIndex(withParents, parentGroup(path)), 0, { path, collapsed: false });
}

/** Puts a session before another, or last in a group, which is made if need be. */
export function moveSession(tree: Tree, session: SessionRecord, typed: string, beforeId?: string): Tree {
  const group = normalizeGroup(typed);
  const others = tree.sessions.filter(({ id }) => id !== session.id);
  const index = (beforeId === session.id ? tree.sessions : others).findIndex(({ id }) => id === beforeId);
  return {
    groups: withGroup(tree.groups, group),
    sessions: others.toSpliced(index < 0 ? others.length : index, 0, { ...session, group }),
  };
}

/** Renames or moves a group, with all below it. */
export function relocateGroup(tree: Tree, from: string, to: string, position?: number): Tree {
  if (to !== from) {
    if (from === DEFAULT_GROUP) {
      throw new MusterError(
        'INVALID_OPERATION',
        'The default group cannot be renamed or nested. Create another group.',
      );
    }
    if (isWithinGroup(to, from)) {
      throw new MusterError(
        'INVALID_OPERATION',
        `"${from}" cannot move into itself. Choose a group outside it.`,
      );
    }
    if (tree.groups.some((group) => group.path === normalizeGroup(to))) {
      throw new MusterError('ALREADY_EXISTS', `There is already a group "${to}". Choose another name.`);
    }
  }
  const moved = (path: string): string =>
    isWithinGroup(path, from) ? normalizeGroup(to + path.slice(from.length)) : path;
  const branch = tree.groups.filter((group) => isWithinGroup(group.path, from));
  const rest = tree.groups.filter((group) => !isWithinGroup(group.path, from));
  const index = insertionIndex(rest, parentGroup(to), position);
  return {
    groups: rest.toSpliced(index, 0, ...branch.map((group) => ({ ...group, path: moved(group.path) }))),
    sessions: tree.sessions.map((session) =>
      moved(session.group) === session.group ? session : { ...session, group: moved(session.group) },
    ),
  };
}

export function renameGroup(tree: Tree, path: string, name: string): Tree {
  if (name.includes('/')) {
    throw new AdvisedError('INVALID_INPUT', 'A group\'s name cannot hold "/".', {
      command: 'To nest it, use "muster group change".',
      window: 'To nest it, drag it onto another group.',
    });
  }
  const siblings = tree.groups.filter((group) => parentGroup(group.path) === parentGroup(path));
  const position = siblings.findIndex((group) => group.path === path);
  return relocateGroup(tree, path, joinGroup(parentGroup(path), name), position);
}

/** Deletes a group and those below it. Their sessions go to the group above, or to the default one. */
export function deleteGroup(tree: Tree, path: string): Tree & { movedTo: string } {
  if (path === DEFAULT_GROUP) {
    throw new MusterError('INVALID_OPERATION', 'The default group cannot be deleted: new sessions go there.');
  }
  const movedTo = parentGroup(path) || DEFAULT_GROUP;
  return {
    movedTo,
    groups: tree.groups.filter((group) => !isWithinGroup(group.path, path)),
    sessions: tree.sessions.map((session) =>
      isWithinGroup(session.group, path) ? { ...session, group: movedTo } : session,
    ),
  };
}
