// The command runs this when it needs Electron and finds none.
import { ensureElectron } from './lib/electron.mjs';

ensureElectron();
