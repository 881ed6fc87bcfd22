import type { Placement } from '../workspace/store.ts';

export interface Branch {
  placement: Placement;
  children: Branch[];
}

const band = ({ pin }: Placement): number => (pin === 'top' ? -1 : pin === 'bottom' ? 1 : 0);

/** The sessions of one list as trees, with the pinned at the ends. One whose parent is not in the list is a root. */
export function familyTrees(placements: Placement[]): Branch[] {
  const ids = new Set<string | undefined>(placements.map(({ id }) => id));
  const byParent = Map.groupBy(placements, ({ parentId }) => (ids.has(parentId) ? parentId : undefined));
  const grow = (parentId?: string): Branch[] =>
    (byParent.get(parentId) ?? [])
      .sort((a, b) => band(a) - band(b))
      .map((placement) => ({ placement, children: grow(placement.id) }));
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
