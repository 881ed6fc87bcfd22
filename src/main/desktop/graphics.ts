import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { app } from 'electron';

/**
 * The fallback build of Electron comes without ANGLE, so its GPU process exits as it starts.
 * Chromium at times misses that exit, and the window then stays blank for good. Call before `ready`.
 */
export function avoidBrokenGpu(): void {
  const angle = join(dirname(process.execPath), 'libGLESv2.so');
  if (process.platform === 'linux' && !existsSync(angle)) app.disableHardwareAcceleration();
}
