import { DEFAULT_TERMINAL } from '../../../shared/terminal-settings.ts';
import type { Appearance } from './appearance.ts';
import { Emulator } from './emulator.ts';

/** Out of the page they do no work, but each holds its history in memory. */
const MAX_KEPT = 3;

interface Kept {
  emulator: Emulator;
  /** The terminal that it last showed. */
  key: string | undefined;
  /** The user had scrolled up, and may come back to read on. */
  isBeingRead: boolean;
}

/** Emulators that no pane uses, oldest first. */
const kept: Kept[] = [];
let hasMadeOne = false;

function leavePage(): void {
  for (const { emulator } of kept.splice(0, kept.length - MAX_KEPT)) emulator.dispose();
  for (const { emulator } of kept.filter(({ emulator }) => emulator.element.isConnected)) {
    emulator.element.remove();
    emulator.setVisible(false);
  }
}

/**
 * At a switch, the emulator that has just been put away is handed to the next session without leaving the page.
 * It keeps its measurements, style sheets, focus and WebGL context, which are most of what a switch would cost.
 */
export function takeEmulator(parent: HTMLElement, key: string | undefined, appearance: Appearance): Emulator {
  hasMadeOne = true;
  const found =
    kept.find((entry) => entry.isBeingRead && entry.key === key) ??
    kept.findLast((entry) => !entry.isBeingRead);
  if (!found) return new Emulator(parent, appearance);
  kept.splice(kept.indexOf(found), 1);
  const { emulator } = found;
  emulator.moveTo(parent);
  if (key === undefined || found.key !== key) emulator.wipe();
  return emulator;
}

/** Makes the first emulator while the window still waits for the engine. */
export function keepSpareEmulator(): void {
  if (hasMadeOne) return;
  const appearance = { settings: DEFAULT_TERMINAL, dark: matchMedia('(prefers-color-scheme: dark)').matches };
  putAway(takeEmulator(document.body, undefined, appearance), undefined);
}

export function putAway(emulator: Emulator, key: string | undefined): void {
  emulator.use({});
  if (emulator.hadSelection) return emulator.dispose();
  const { viewportY, baseY } = emulator.terminal.buffer.active;
  emulator.moveTo(document.body);
  kept.push({ emulator, key, isBeingRead: key !== undefined && viewportY < baseY });
  // Before the next frame, and after the panes of this one have taken theirs.
  queueMicrotask(leavePage);
}
