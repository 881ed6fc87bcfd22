// Usage: package.mjs [ELECTRON-BUILDER ARGUMENT...]
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ensureBuilt, writeCodeCaches } from './lib/build.mjs';
import { ensureElectron } from './lib/electron.mjs';
import { root, run, say } from './lib/shell.mjs';

await ensureBuilt();
const folder = dirname(ensureElectron());
// Electron may have come only after the build.
writeCodeCaches();
const options = [];
if (!folder.startsWith(join(root, 'node_modules'))) {
  const version = readFileSync(join(folder, 'version'), 'utf8').trim();
  say(`packaging the Electron ${version} in ${folder}, which is not for release`);
  options.push(`-c.electronDist=${folder}`, `-c.electronVersion=${version}`);
}
run(process.execPath, ['node_modules/electron-builder/cli.js', ...options, ...process.argv.slice(2)]);
