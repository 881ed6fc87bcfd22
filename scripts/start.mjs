import { ensureBuilt } from './lib/build.mjs';
import { ensureElectron } from './lib/electron.mjs';
import { fail, root, run } from './lib/shell.mjs';

await ensureBuilt();
const electron = ensureElectron();
if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
  fail('there is no display to open a window on. The command works without one: bin/muster --help');
}

// Chromium's sandbox cannot start as root.
const flags = process.getuid() === 0 ? ['--no-sandbox'] : [];
const { ELECTRON_RUN_AS_NODE: _, ...env } = process.env;
run(electron, [root, ...flags, ...process.argv.slice(2)], { env });
