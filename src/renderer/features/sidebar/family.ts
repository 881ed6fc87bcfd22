import type { Placement } from '../workspace/store.ts';

export interface Branch {
  placement: Placement;
  children: Branch[];
}

/** The sessions of one list as trees. One whose parent is not in the list is a root. */
export function familyTrees(placements: Placement[]): Branch[] {
  const ids = new Set<string | undefined>(placements.map(({ id }) => id));
  const byParent = Map.groupBy(placements, ({ parentId }) => (ids.has(parentId) ? parentId : undefined));
  const grow = (parentId?: string): Branch[] =>
    (byParent.get(parentId) ?? []).map((placement) => ({ placement, children: grow(placement.id) }));
  return grow();
}

export function idsBelow({ children }: Branch): string[] {
  return children.flatMap((child) => [child.placement.id, ...idsBelow(child)]);
}

/** The session under which this one is drawn, when it is in `group`. */
export function parentIn(placements: Placement[], id: string, group: string): string | undefined {
  const parentId = placements.find((one) => one.id === id)?.parentId;
  return placements.find((one) => one.id === parentId && one.group === group && !one.archived)?.id;
}
