import { build } from './lib/build.mjs';
import { ensureElectron } from './lib/electron.mjs';

await build();
// The engine runs on Electron's Node, so the command needs it as much as the app does.
ensureElectron();
