import { FolderPlus } from 'lucide-react';
import type { ReactNode } from 'react';
import { create } from 'zustand';
import { openOverlay, useOverlay } from '../overlays/store.ts';
import { attempt } from '../overlays/toast-store.ts';
import { groupTrail } from '../sidebar/rows.ts';
import { shortPath } from '../workspace/store.ts';

/** Set while something from outside is held over a place that would start a session. */
const useHovering = create<{ group?: string } | null>(() => null);

/** A terminal or a field that takes files has prevented the default by now. */
function isOurs({ dataTransfer, defaultPrevented }: DragEvent): boolean {
  const overlay = useOverlay.getState();
  const isFree = !overlay || overlay.kind === 'new-session';
  return isFree && !defaultPrevented && !!dataTransfer?.types.includes('Files');
}

function groupUnder({ target }: DragEvent): string | undefined {
  const row = target instanceof Element ? target.closest<HTMLElement>('[data-row]') : null;
  return row?.dataset.group ?? row?.dataset.inGroup;
}

async function startIn(items: DataTransferItem[], group: string | undefined): Promise<void> {
  const folders = items.filter((item) => item.webkitGetAsEntry()?.isDirectory);
  const folder = folders[0]?.getAsFile();
  if (!folder)
    throw new Error('Drop a folder here to start a session in it. A file can be dropped on a terminal.');
  if (folders.length > 1) throw new Error('Drop one folder at a time.');
  const given = { path: shortPath(window.muster.pathForFile(folder)) };
  const open = useOverlay.getState();
  openOverlay({ ...(open?.kind === 'new-session' ? open : { group }), kind: 'new-session', given });
}

export function watchFolderDrops(): void {
  for (const type of ['dragenter', 'dragover'] as const) {
    window.addEventListener(type, (event) => {
      const hovering = isOurs(event) ? { group: groupUnder(event) } : null;
      if (hovering) event.preventDefault();
      if (JSON.stringify(hovering) !== JSON.stringify(useHovering.getState()))
        useHovering.setState(hovering, true);
    });
  }
  // In the capture phase, as the terminal keeps its own drags to itself.
  for (const type of ['dragleave', 'drop'])
    window.addEventListener(type, () => useHovering.setState(null, true), { capture: true });
  window.addEventListener('drop', (event) => {
    if (!isOurs(event)) return;
    event.preventDefault();
    attempt(startIn([...(event.dataTransfer?.items ?? [])], groupUnder(event)));
  });
}

export function FolderDropHint(): ReactNode {
  const hovering = useHovering();
  if (!hovering) return null;
  return (
    <div className="pointer-events-none fixed inset-1 z-50 flex rounded-lg border-[1.5px] border-accent bg-accent/5">
      <p
        role="status"
        className="popup mx-auto mt-14 flex h-9 max-w-4/5 items-center gap-2 px-3.5 font-medium"
      >
        <FolderPlus className="text-accent" />
        <span className="truncate">
          Drop a folder to start a session{hovering.group ? ` in ${groupTrail(hovering.group)}` : ' there'}
        </span>
      </p>
    </div>
  );
}
