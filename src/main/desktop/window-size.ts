import { readFileSync, writeFileSync } from 'node:fs';
import { type BrowserWindow, screen } from 'electron';

export interface WindowSize {
  width: number;
  height: number;
  maximized: boolean;
}

export const MIN_SIZE = { minWidth: 560, minHeight: 360 };
const DEFAULT_SIZE: WindowSize = { width: 1360, height: 860, maximized: false };
const SAVE_DELAY_MS = 300;

function readSize(file: string): WindowSize {
  try {
    const { width, height, maximized } = JSON.parse(readFileSync(file, 'utf8'));
    if (Number.isInteger(width) && Number.isInteger(height)) return { width, height, maximized: !!maximized };
  } catch {
    // A missing or damaged file costs only the remembered size.
  }
  return DEFAULT_SIZE;
}

/** The last size, cut to fit today's screen. */
export function rememberedSize(file: string): WindowSize {
  const { width, height, maximized } = readSize(file);
  const room = screen.getDisplayNearestPoint(screen.getCursorScreenPoint()).workAreaSize;
  return {
    width: Math.max(MIN_SIZE.minWidth, Math.min(width, room.width)),
    height: Math.max(MIN_SIZE.minHeight, Math.min(height, room.height)),
    maximized,
  };
}

export function rememberSize(window: BrowserWindow, file: string): void {
  let pending: NodeJS.Timeout | undefined;
  function save(): void {
    clearTimeout(pending);
    pending = undefined;
    const { width, height } = window.getNormalBounds();
    try {
      writeFileSync(file, JSON.stringify({ width, height, maximized: window.isMaximized() }));
    } catch {
      // A full disk is the engine's to report.
    }
  }
  window.on('resize', () => {
    clearTimeout(pending);
    pending = setTimeout(() => window.isDestroyed() || save(), SAVE_DELAY_MS);
  });
  window.on('close', () => pending && save());
}
