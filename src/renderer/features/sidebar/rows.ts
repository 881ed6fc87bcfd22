import { DEFAULT_GROUP, type Group, groupLabel, isWithinGroup, parentGroup } from '../../../shared/group.ts';
import type { Placement } from '../workspace/store.ts';
import { type Branch, familyTrees, idsBelow } from './family.ts';

interface Kin {
  /** How many of its ancestors are drawn above it. */
  generation: number;
  /** Set when it has children in its list. */
  open?: boolean;
  /** Those below it, while it is folded. */
  hidden?: Set<string>;
}

export type Row = { key: string; depth: number } & (
  | { kind: 'group'; path: string; open: boolean }
  | ({ kind: 'session' } & Placement & Kin)
  | { kind: 'archive'; open: boolean; count: number }
  | { kind: 'new-group'; parent: string }
);

export type SessionRow = Extract<Row, { kind: 'session' }>;

export const ARCHIVE_KEY = 'archive';
export const sessionKey = (id: string): string => `session:${id}`;
export const groupKey = (path: string): string => `group:${path}`;
export const rowElementId = (key: string): string => `row-${encodeURIComponent(key)}`;

export interface Outline {
  groups: Group[];
  placements: Placement[];
  archiveOpen: boolean;
  /** The sessions whose children are hidden. */
  folded?: string[];
  /** Set while the user names a new group; '' is the top level. */
  newGroupIn?: string;
}

function sessionRows(placements: Placement[], depth: number, folded: string[]): Row[] {
  function rowsOf(branch: Branch, generation: number): Row[] {
    const { placement, children } = branch;
    const open = children.length > 0 ? !folded.includes(placement.id) : undefined;
    const hidden = open === false ? new Set(idsBelow(branch)) : undefined;
    const key = sessionKey(placement.id);
    return [
      { kind: 'session', key, depth: depth + generation, generation, open, hidden, ...placement },
      ...(open ? children.flatMap((child) => rowsOf(child, generation + 1)) : []),
    ];
  }
  return familyTrees(placements).flatMap((root) => rowsOf(root, 0));
}

/** The default group is left out while it is empty, unless it is the only one. */
export function shownGroups({ groups, placements, newGroupIn }: Omit<Outline, 'archiveOpen'>): Group[] {
  const inUse =
    groups.length === 1 ||
    newGroupIn === DEFAULT_GROUP ||
    groups.some(({ path }) => parentGroup(path) === DEFAULT_GROUP) ||
    placements.some(({ group, archived }) => group === DEFAULT_GROUP && !archived);
  return inUse ? groups : groups.filter(({ path }) => path !== DEFAULT_GROUP);
}

/** The visible rows from top to bottom: each group, its sessions, its subgroups, and last the archive. */
export function buildRows({ groups, placements, archiveOpen, newGroupIn, folded = [] }: Outline): Row[] {
  const byGroup = Map.groupBy(placements, ({ group, archived }) => (archived ? null : group));
  const newGroup = (parent: string, depth: number): Row[] =>
    parent === newGroupIn ? [{ kind: 'new-group', key: 'new-group', depth, parent }] : [];
  const rows: Row[] = [];
  let closed: string | undefined;
  for (const { path, collapsed } of shownGroups({ groups, placements, newGroupIn })) {
    if (closed !== undefined && isWithinGroup(path, closed)) continue;
    const depth = path.split('/').length - 1;
    rows.push(
      { kind: 'group', key: groupKey(path), depth, path, open: !collapsed },
      ...newGroup(path, depth + 1),
    );
    if (collapsed) closed = path;
    else rows.push(...sessionRows(byGroup.get(path) ?? [], depth + 1, folded));
  }
  rows.push(...newGroup('', 0));
  const archived = byGroup.get(null);
  if (archived)
    rows.push({ kind: 'archive', key: ARCHIVE_KEY, depth: 0, open: archiveOpen, count: archived.length });
  return archived && archiveOpen ? [...rows, ...sessionRows(archived, 1, folded)] : rows;
}

/** A group with those above it, as in "backend / api". */
export function groupTrail(path: string): string {
  const [top = '', ...below] = path.split('/');
  return [groupLabel(top), ...below].join(' / ');
}
