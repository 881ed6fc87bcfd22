import { clsx } from 'clsx';
import type { CSSProperties, KeyboardEvent, PointerEvent, ReactNode } from 'react';

const KEY_STEP_PIXELS = 24;
const STEP_KEYS = { vertical: ['ArrowLeft', 'ArrowRight'], horizontal: ['ArrowUp', 'ArrowDown'] };

interface DividerProps {
  label: string;
  orientation: 'vertical' | 'horizontal';
  /** Where it stands, from 0 to 100, for screen readers. */
  percent: number;
  style: CSSProperties;
  /** Called with the wanted position, in pixels from the window's edge. */
  onMove(pixels: number): void;
  onSettle(): void;
  onReset(): void;
}

/** A line that is moved by dragging or by the arrow keys, and reset by a double click or Enter. */
export function Divider({ label, orientation, percent, style, ...on }: DividerProps): ReactNode {
  const vertical = orientation === 'vertical';

  function grab(event: PointerEvent): void {
    // The terminal keeps the keyboard.
    event.preventDefault();
    event.currentTarget.setPointerCapture(event.pointerId);
  }

  function drag(event: PointerEvent): void {
    if (event.currentTarget.hasPointerCapture(event.pointerId))
      on.onMove(vertical ? event.clientX : event.clientY);
  }

  function step(event: KeyboardEvent): void {
    if (event.key === 'Enter') return on.onReset();
    const index = STEP_KEYS[orientation].indexOf(event.key);
    if (index < 0) return;
    const box = event.currentTarget.getBoundingClientRect();
    const middle = vertical ? box.x + box.width / 2 : box.y + box.height / 2;
    on.onMove(middle + (index ? KEY_STEP_PIXELS : -KEY_STEP_PIXELS));
    on.onSettle();
  }

  return (
    <div
      role="separator"
      tabIndex={0}
      aria-label={label}
      aria-orientation={orientation}
      aria-valuenow={Math.round(percent)}
      style={style}
      className={clsx(
        'absolute z-20 border-transparent bg-clip-padding outline-none hover:bg-accent focus-visible:bg-accent',
        vertical
          ? 'w-1.5 -translate-x-1/2 cursor-col-resize border-x-2'
          : 'h-1.5 -translate-y-1/2 cursor-row-resize border-y-2',
      )}
      onPointerDown={grab}
      onPointerMove={drag}
      onLostPointerCapture={on.onSettle}
      onDoubleClick={on.onReset}
      onKeyDown={step}
    />
  );
}
