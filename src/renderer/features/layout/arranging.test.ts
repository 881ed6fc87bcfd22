import { expect, test } from 'vitest';
import { addGrid, MAX_SIDE_BY_SIDE } from './arranging.ts';
import { arrange } from './geometry.ts';
import { activeTab, allPanes, firstLayout, focusedPane, openSession } from './operations.ts';

test.each(Array.from({ length: MAX_SIDE_BY_SIDE - 1 }, (_, index) => index + 2))(
  'a grid of %i shows each session once, in order, and fills its tab',
  (count) => {
    const ids = Array.from({ length: count }, (_, index) => `s${index}`);
    const layout = addGrid(openSession(firstLayout(), 's1'), ids);
    const { panes } = arrange(activeTab(layout).root);
    expect(allPanes(layout).map(({ sessionId }) => sessionId)).toEqual(ids);
    expect(focusedPane(activeTab(layout)).sessionId).toBe('s0');
    expect(panes.reduce((area, { box }) => area + box.width * box.height, 0)).toBeCloseTo(100 * 100);
  },
);
