import { clsx } from 'clsx';
import { type ReactNode, useRef } from 'react';
import { Divider } from '../../ui/divider.tsx';
import { arrange, type Boundary, moveBoundary, WHOLE } from '../layout/geometry.ts';
import { activeTab, resizeSplit } from '../layout/operations.ts';
import { changeLayout, previewLayout, saveLayout, useLayout } from '../layout/store.ts';
import { evenSizes } from '../layout/tree.ts';
import { PaneView } from './pane-view.tsx';

const LEAST_PANE_PIXELS = { row: 160, column: 96 };

const percent = (value: number): string => `${value}%`;

export function PaneGrid(): ReactNode {
  const grid = useRef<HTMLDivElement>(null);
  const tab = useLayout(activeTab);
  const { panes, boundaries } = arrange(tab.root);
  // Keyed by session and in a fixed order, so that a terminal's elements stay put when panes move or swap.
  const cells = panes
    .map((cell, index) => ({ ...cell, number: index + 1, key: cell.pane.sessionId ?? cell.pane.id }))
    .sort((a, b) => a.key.localeCompare(b.key));

  function move(boundary: Boundary, pixels: number): void {
    const area = grid.current?.getBoundingClientRect();
    if (!area) return;
    const { id, direction } = boundary.split;
    const [start, length] = direction === 'row' ? [area.left, area.width] : [area.top, area.height];
    const sizes = moveBoundary(
      boundary,
      ((pixels - start) / length) * 100,
      (LEAST_PANE_PIXELS[direction] / length) * 100,
    );
    previewLayout((layout) => resizeSplit(layout, id, sizes));
  }

  function divider(boundary: Boundary): ReactNode {
    const { split, index, box, position } = boundary;
    const row = split.direction === 'row';
    return (
      <Divider
        key={`${split.id} ${index}`}
        label="Resize panes"
        orientation={row ? 'vertical' : 'horizontal'}
        percent={position}
        style={
          row
            ? { left: percent(position), top: percent(box.top), height: percent(box.height) }
            : { top: percent(position), left: percent(box.left), width: percent(box.width) }
        }
        onMove={(pixels) => move(boundary, pixels)}
        onSettle={saveLayout}
        onReset={() =>
          changeLayout((layout) => resizeSplit(layout, split.id, evenSizes(split.children.length)))
        }
      />
    );
  }

  return (
    <div
      ref={grid}
      role="tabpanel"
      aria-label="Panes"
      data-zoomed={tab.zoomed}
      className="relative isolate min-h-0 flex-1 bg-terminal"
    >
      {cells.map(({ key, pane, box, number }) => {
        const focused = pane.id === tab.focusedPaneId;
        // Behind a zoomed pane the others keep their size, so that their programs need not redraw.
        const { left, top, width, height } = tab.zoomed && focused ? WHOLE : box;
        return (
          <div
            key={key}
            className={clsx(
              'absolute',
              left > 0 && 'border-l',
              top > 0 && 'border-t',
              tab.zoomed && !focused && 'invisible',
            )}
            style={{ left: percent(left), top: percent(top), width: percent(width), height: percent(height) }}
          >
            <PaneView
              pane={pane}
              number={panes.length > 1 ? number : undefined}
              focused={focused}
              zoomed={tab.zoomed}
            />
          </div>
        );
      })}
      {!tab.zoomed && boundaries.map(divider)}
    </div>
  );
}
