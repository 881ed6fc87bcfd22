import type { LayoutNode, Pane, Split } from '../../../shared/layout.ts';

export type Side = 'left' | 'right' | 'up' | 'down';

export function newPane(sessionId: string | null = null): Pane {
  return { type: 'pane', id: crypto.randomUUID(), sessionId };
}

/** In reading order, which is also how panes are numbered. */
export function panesOf(node: LayoutNode): Pane[] {
  return node.type === 'pane' ? [node] : node.children.flatMap(panesOf);
}

export function evenSizes(count: number): number[] {
  return Array.from({ length: count }, () => 100 / count);
}

/**
 * Rebuilds a tree with each pane replaced by what `replace` returns, or removed for null.
 * The result is tidy: sizes add up to 100, and no split has one child or a child of its own direction.
 */
export function mapPanes(node: LayoutNode, replace: (pane: Pane) => LayoutNode | null): LayoutNode | null {
  if (node.type === 'pane') return replace(node);
  const sized = node.sizes.length === node.children.length && node.sizes.every((size) => size > 0);
  const parts = node.children.flatMap((old, index) => {
    const child = mapPanes(old, replace);
    const size = sized ? (node.sizes[index] ?? 1) : 1;
    if (child?.type !== 'split' || child.direction !== node.direction) return child ? [{ child, size }] : [];
    return child.children.map((inner, at) => ({ child: inner, size: (size * (child.sizes[at] ?? 0)) / 100 }));
  });
  if (parts.length < 2) return parts[0]?.child ?? null;
  const total = parts.reduce((sum, part) => sum + part.size, 0);
  return {
    ...node,
    children: parts.map((part) => part.child),
    sizes: parts.map((part) => (part.size / total) * 100),
  };
}

/** Gives half of a pane's room to another. */
export function beside(pane: Pane, added: Pane, side: Side): Split {
  return {
    type: 'split',
    id: crypto.randomUUID(),
    direction: side === 'left' || side === 'right' ? 'row' : 'column',
    children: side === 'left' || side === 'up' ? [added, pane] : [pane, added],
    sizes: evenSizes(2),
  };
}

export function withSizes(node: LayoutNode, splitId: string, sizes: number[]): LayoutNode {
  if (node.type === 'pane') return node;
  if (node.id === splitId) return { ...node, sizes };
  return { ...node, children: node.children.map((child) => withSizes(child, splitId, sizes)) };
}
