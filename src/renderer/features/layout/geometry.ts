import type { LayoutNode, Pane, Split } from '../../../shared/layout.ts';
import type { Side } from './tree.ts';

/** In percent of the tab. */
export interface Box {
  left: number;
  top: number;
  width: number;
  height: number;
}

/** The line before a split's child `index`. */
export interface Boundary {
  split: Split;
  index: number;
  /** The whole split. */
  box: Box;
  /** From the tab's left or top edge. */
  position: number;
}

export interface Arrangement {
  panes: { pane: Pane; box: Box }[];
  boundaries: Boundary[];
}

export const WHOLE: Box = { left: 0, top: 0, width: 100, height: 100 };
const ROUNDING = 1e-6;
/** How far from a pane's edge, as a share of the pane, a drop splits it. */
const EDGE_SHARE = 0.28;

/** Flattens a tree into boxes. Panes are drawn as siblings, so no change to the tree remounts a terminal. */
export function arrange(node: LayoutNode, box: Box = WHOLE): Arrangement {
  if (node.type === 'pane') return { panes: [{ pane: node, box }], boundaries: [] };
  const [start, length] =
    node.direction === 'row' ? (['left', 'width'] as const) : (['top', 'height'] as const);
  const result: Arrangement = { panes: [], boundaries: [] };
  let position = box[start];
  node.children.forEach((child, index) => {
    const size = (box[length] * (node.sizes[index] ?? 0)) / 100;
    const inner = arrange(child, { ...box, [start]: position, [length]: size });
    if (index > 0) result.boundaries.push({ split: node, index, box, position });
    result.panes.push(...inner.panes);
    result.boundaries.push(...inner.boundaries);
    position += size;
  });
  return result;
}

/** The split's sizes with a boundary moved to `position`, leaving both neighbours `minimum` of the tab. */
export function moveBoundary(boundary: Boundary, position: number, minimum: number): number[] {
  const { split, index, box } = boundary;
  const scale = 100 / (split.direction === 'row' ? box.width : box.height);
  const [before = 0, after = 0] = split.sizes.slice(index - 1);
  const pair = before + after;
  const least = Math.min(minimum * scale, pair / 2);
  const wanted = before + (position - boundary.position) * scale;
  const size = Math.min(Math.max(wanted, least), pair - least);
  return split.sizes.toSpliced(index - 1, 2, size, pair - size);
}

/** The pane that touches this one on a side, along the longest stretch. */
export function neighbour(root: LayoutNode, paneId: string, side: Side): Pane | undefined {
  const { panes } = arrange(root);
  const from = panes.find(({ pane }) => pane.id === paneId)?.box;
  if (!from) return undefined;
  let best: Pane | undefined;
  let longest = 0;
  for (const { pane, box } of panes) {
    const gap = {
      left: from.left - box.left - box.width,
      right: box.left - from.left - from.width,
      up: from.top - box.top - box.height,
      down: box.top - from.top - from.height,
    }[side];
    const shared =
      side === 'left' || side === 'right'
        ? Math.min(from.top + from.height, box.top + box.height) - Math.max(from.top, box.top)
        : Math.min(from.left + from.width, box.left + box.width) - Math.max(from.left, box.left);
    if (Math.abs(gap) < ROUNDING && shared > longest + ROUNDING) [best, longest] = [pane, shared];
  }
  return best;
}

export type Zone = Side | 'centre';

/** The part of a pane that a point is in, with `x` and `y` from 0 to 1. */
export function zoneAt(x: number, y: number): Zone {
  const distances: [Zone, number][] = [
    ['left', x],
    ['right', 1 - x],
    ['up', y],
    ['down', 1 - y],
    ['centre', EDGE_SHARE],
  ];
  return distances.reduce((nearest, next) => (next[1] < nearest[1] ? next : nearest))[0];
}
