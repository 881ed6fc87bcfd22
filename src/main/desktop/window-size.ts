import { readFileSync, writeFileSync } from 'node:fs';
import { type BrowserWindow, type Rectangle, screen } from 'electron';

/** Without a position, the system places the window. */
export interface WindowSize {
  x?: number;
  y?: number;
  width: number;
  height: number;
  maximized: boolean;
}

export const MIN_SIZE = { minWidth: 560, minHeight: 360 };
const DEFAULT_SIZE: WindowSize = { width: 1360, height: 860, maximized: false };
const SAVE_DELAY_MS = 300;

function readSize(file: string): WindowSize {
  try {
    const { x, y, width, height, maximized } = JSON.parse(readFileSync(file, 'utf8'));
    const place = Number.isInteger(x) && Number.isInteger(y) && { x, y };
    if (Number.isInteger(width) && Number.isInteger(height))
      return { ...place, width, height, maximized: !!maximized };
  } catch {
    // A missing or damaged file costs only the remembered size.
  }
  return DEFAULT_SIZE;
}

const clamp = (value: number, least: number, most: number): number => Math.max(least, Math.min(value, most));

/** The last size and place, moved and cut to fit its screen. If that is gone, it opens on the one with the pointer. */
export function rememberedSize(file: string): WindowSize {
  const { x = NaN, y = NaN, maximized, ...last } = readSize(file);
  const holdsCentre = (area: Rectangle): boolean =>
    Math.abs(x + last.width / 2 - area.x - area.width / 2) <= area.width / 2 &&
    Math.abs(y + last.height / 2 - area.y - area.height / 2) <= area.height / 2;
  const own = screen.getAllDisplays().find(({ bounds }) => holdsCentre(bounds));
  const room = (own ?? screen.getDisplayNearestPoint(screen.getCursorScreenPoint())).workArea;
  const width = clamp(last.width, MIN_SIZE.minWidth, room.width);
  const height = clamp(last.height, MIN_SIZE.minHeight, room.height);
  const place = own && {
    x: clamp(x, room.x, room.x + room.width - width),
    y: clamp(y, room.y, room.y + room.height - height),
  };
  return { ...place, width, height, maximized };
}

export function rememberSize(window: BrowserWindow, file: string): void {
  let pending: NodeJS.Timeout | undefined;
  function save(): void {
    clearTimeout(pending);
    pending = undefined;
    // A window that was started in the tray is not maximised until it is shown.
    if (window.isDestroyed() || !window.isVisible() || window.isMinimized() || window.isFullScreen()) return;
    try {
      writeFileSync(file, JSON.stringify({ ...window.getNormalBounds(), maximized: window.isMaximized() }));
    } catch {
      // A full disk is the engine's to report.
    }
  }
  function saveSoon(): void {
    clearTimeout(pending);
    pending = setTimeout(save, SAVE_DELAY_MS);
  }
  window.on('resize', saveSoon).on('move', saveSoon).on('maximize', saveSoon).on('unmaximize', saveSoon);
  window.on('close', () => pending && save());
}
