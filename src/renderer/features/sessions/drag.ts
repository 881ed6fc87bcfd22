import type { DragEvent } from 'react';
import { create } from 'zustand';

export type Dragged =
  /** `ids` is the selection that it belongs to, which moves with it. */
  | { kind: 'session'; id: string; ids?: string[] }
  | { kind: 'group'; path: string }
  | { kind: 'tab'; id: string };

/** What is being dragged. Drop targets need it before the drop, when the browser still hides its data. */
export const useDragged = create<Dragged | null>(() => null);

/** Follows the window's own drags from start to end. */
export function watchDrags(): void {
  // The browser judges a drop by an earlier place of the pointer. Allowing all places lets a quick drop count.
  for (const type of ['dragenter', 'dragover']) {
    window.addEventListener(type, (event) => useDragged.getState() && event.preventDefault());
  }
  // A source that the drop takes out of the page gets no dragend.
  for (const type of ['drop', 'dragend'])
    window.addEventListener(type, () => useDragged.setState(null, true));
}

export function startDrag(event: DragEvent, dragged: Dragged, label: string): void {
  // A private type, so that a terminal or another program never takes the drop as text.
  event.dataTransfer.setData('application/x-muster', dragged.kind);
  event.dataTransfer.effectAllowed = 'move';
  const image = document.createElement('div');
  // Square, since X11 without a compositor fills round corners with white.
  image.className =
    'fixed -top-20 max-w-60 truncate border border-line-strong bg-raised px-2.5 py-1 font-medium';
  image.textContent = label;
  document.body.append(image);
  event.dataTransfer.setDragImage(image, -8, -8);
  setTimeout(() => image.remove());
  useDragged.setState(dragged, true);
}

interface DropHandlers {
  onDragEnter(event: DragEvent): void;
  onDragOver(event: DragEvent): void;
  onDragLeave(event: DragEvent): void;
  onDrop(event: DragEvent): void;
}

/** Makes an element a drop target. `plan` says what a drop at the pointer would do, if anything. */
export function dropTarget<Plan>(
  plan: (dragged: Dragged, event: DragEvent) => Plan | undefined,
  preview: (plan: Plan | undefined) => void,
  perform: (plan: Plan) => void,
): DropHandlers {
  function planFor(event: DragEvent): Plan | undefined {
    const dragged = useDragged.getState();
    return dragged ? plan(dragged, event) : undefined;
  }
  const hover = (event: DragEvent): void => preview(planFor(event));
  return {
    onDragEnter: hover,
    onDragOver: hover,
    onDragLeave({ currentTarget, relatedTarget }) {
      if (!(relatedTarget instanceof Node && currentTarget.contains(relatedTarget))) preview(undefined);
    },
    onDrop(event) {
      const planned = planFor(event);
      preview(undefined);
      if (planned !== undefined) perform(planned);
    },
  };
}
