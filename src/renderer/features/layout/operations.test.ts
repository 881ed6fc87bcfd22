import fc from 'fast-check';
import { expect, test } from 'vitest';
import { layoutSchema } from '../../../shared/layout.ts';
import { arrange, moveBoundary, neighbour, zoneAt } from './geometry.ts';
import * as op from './operations.ts';
import { panesOf } from './tree.ts';

const RUNS = { seed: 7, numRuns: 150 };
const session = fc.constantFrom('a', 'b', 'c', 'd', 'e', 'f');
const side = fc.constantFrom('left', 'right', 'up', 'down');
const zone = fc.oneof(side, fc.constant('centre'));
const pick = (items, n) => items[n % items.length];
const paneAt = (layout, n) => pick(op.allPanes(layout), n).id;

function drag(layout, n, position) {
  const boundary = pick(arrange(op.activeTab(layout).root).boundaries, n);
  return boundary ? op.resizeSplit(layout, boundary.split.id, moveBoundary(boundary, position, 5)) : layout;
}

const STEPS = {
  split: (layout, s) => op.splitPane(layout, paneAt(layout, s.n), s.side),
  place: (layout, s) => op.placeSession(layout, s.session, paneAt(layout, s.n), s.zone),
  open: (layout, s) => op.openSession(layout, s.session),
  close: (layout, s) => op.closePane(layout, paneAt(layout, s.n)),
  remove: (layout, s) => op.keepSessions(layout, (id) => id !== s.session),
  focusSide: (layout, s) => op.focusSide(layout, s.side),
  focusNumber: (layout, s) => op.focusNumber(layout, s.n % 10),
  zoom: op.toggleZoom,
  drag: (layout, s) => drag(layout, s.n, (s.n % 140) - 20),
  addTab: (layout, s) => op.addTab(layout, s.n % 2 ? s.session : undefined),
  closeTab: (layout, s) => op.closeTab(layout, pick(layout.tabs, s.n).id),
  stepTab: (layout, s) => op.stepTab(layout, s.n % 2 ? 1 : -1),
};
const name = fc.constantFrom(...Object.keys(STEPS), 'split', 'split', 'place', 'place', 'place');
const anyLayout = fc
  .array(fc.record({ name, session, side, zone, n: fc.nat(1000) }), { maxLength: 40, size: 'max' })
  .map((steps) => steps.reduce((layout, step) => STEPS[step.name](layout, step), op.firstLayout()));

const shown = (layout) => op.allPanes(layout).flatMap((pane) => pane.sessionId ?? []);
const focused = (layout) => op.focusedPane(op.activeTab(layout)).sessionId;
const splitsOf = (node) => (node.type === 'pane' ? [] : [node, ...node.children.flatMap(splitsOf)]);
const sketch = (node) =>
  node.type === 'pane' ? node.sessionId : { [node.direction]: node.children.map(sketch) };
const beside = (layout, id, other, where) =>
  op.placeSession(layout, id, op.allPanes(layout).find((pane) => pane.sessionId === other).id, where);

/** `a` on the left, and `b` over `c` on the right. */
const three = beside(beside(op.openSession(op.firstLayout(), 'a'), 'b', 'a', 'right'), 'c', 'b', 'down');

test('any series of operations leaves a tidy layout that can be saved', () => {
  fc.assert(
    fc.property(anyLayout, (layout) => {
      expect(layoutSchema.safeParse(layout).success).toBe(true);
      expect(layout.tabs.map(({ id }) => id)).toContain(layout.activeTabId);
      expect(new Set(shown(layout)).size).toBe(shown(layout).length);
      for (const tab of layout.tabs) {
        expect(panesOf(tab.root).map(({ id }) => id)).toContain(tab.focusedPaneId);
        expect(tab.zoomed && tab.root.type === 'pane').toBe(false);
        expect(arrange(tab.root).panes.reduce((sum, { box }) => sum + box.width * box.height, 0)).toBeCloseTo(
          10_000,
        );
        for (const { direction, children, sizes } of splitsOf(tab.root)) {
          expect(children.map((child) => child.direction)).not.toContain(direction);
          expect(sizes).toHaveLength(children.length);
          expect(Math.min(...sizes)).toBeGreaterThan(0);
        }
      }
    }),
    RUNS,
  );
});

test('a session that is placed gets the focus, and at an edge it pushes no other out', () => {
  fc.assert(
    fc.property(anyLayout, session, fc.nat(), side, (layout, id, n, where) => {
      const next = op.placeSession(layout, id, paneAt(layout, n), where);
      expect(focused(next)).toBe(id);
      expect(new Set(shown(next))).toEqual(new Set([...shown(layout), id]));
    }),
    RUNS,
  );
});

test('opening a session that is shown only moves the focus', () => {
  fc.assert(
    fc.property(anyLayout, (layout) => {
      for (const id of shown(layout)) {
        const next = op.openSession(layout, id);
        expect(focused(next)).toBe(id);
        expect(next.tabs.map(({ root }) => root)).toEqual(layout.tabs.map(({ root }) => root));
      }
    }),
    RUNS,
  );
});

test('a pane has a neighbour on every side that is not the edge of the tab', () => {
  fc.assert(
    fc.property(anyLayout, (layout) => {
      const { root } = op.activeTab(layout);
      for (const { pane, box } of arrange(root).panes) {
        const room = {
          left: box.left,
          up: box.top,
          right: 100 - box.left - box.width,
          down: 100 - box.top - box.height,
        };
        for (const [where, gap] of Object.entries(room))
          expect(Boolean(neighbour(root, pane.id, where))).toBe(gap > 1e-6);
      }
    }),
    RUNS,
  );
});

test('the focus moves by direction and by number', () => {
  expect(focused(op.focusSide(three, 'up'))).toBe('b');
  expect(focused(op.focusSide(three, 'left'))).toBe('a');
  expect(focused(op.focusSide(three, 'right'))).toBe('c');
  expect([1, 2, 3, 4].map((number) => focused(op.focusNumber(three, number)))).toEqual(['a', 'b', 'c', 'c']);
});

test('a drop in the centre swaps two shown sessions, and replaces with a hidden one', () => {
  expect(sketch(beside(three, 'a', 'c', 'centre').tabs[0].root)).toEqual({
    row: ['c', { column: ['b', 'a'] }],
  });
  expect(shown(beside(three, 'd', 'b', 'centre'))).toEqual(['a', 'd', 'c']);
  expect([zoneAt(0.5, 0.5), zoneAt(0.1, 0.4), zoneAt(0.8, 0.95)]).toEqual(['centre', 'left', 'down']);
});

test('splitting a zoomed pane shows the new one beside it', () => {
  const zoomed = op.toggleZoom(three);
  expect(op.splitPane(zoomed, zoomed.tabs[0].focusedPaneId, 'right').tabs[0].zoomed).toBe(false);
});

test('a saved layout is mended: lost sessions, doubles, bad sizes and ids that point nowhere', () => {
  const pane = (id, sessionId) => ({ type: 'pane', id, sessionId });
  const children = [pane('1', 'a'), pane('2', 'gone'), pane('3', 'a'), pane('4', 'b')];
  const root = { type: 'split', id: 's', direction: 'row', children, sizes: [0, -3] };
  const saved = {
    ...op.firstLayout(),
    activeTabId: null,
    tabs: [{ id: 't', root, focusedPaneId: '?', zoomed: true }],
  };
  const mended = op.keepSessions(saved, (id) => id !== 'gone');
  expect(shown(mended)).toEqual(['a', 'b']);
  expect(op.activeTab(mended)).toMatchObject({
    focusedPaneId: '1',
    zoomed: false,
    root: { sizes: [50, 50] },
  });
  expect(op.keepSessions({ ...saved, tabs: [] }, () => true).tabs).toHaveLength(1);
});
