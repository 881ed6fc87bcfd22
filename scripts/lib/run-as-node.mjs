import { ensureElectron } from './electron.mjs';
import { run } from './shell.mjs';

/** Runs a script on the Node inside Electron: the runtime that ships, which also reads TypeScript. */
export function runAsNode(args, { env = {}, prefix = [] } = {}) {
  const electron = ensureElectron();
  const [command, ...rest] = [...prefix, electron, ...args];
  run(command, rest, {
    env: {
      ...process.env,
      ELECTRON_RUN_AS_NODE: '1',
      NODE_NO_WARNINGS: '1',
      MUSTER_TEST_NODE: process.execPath,
      ...env,
    },
  });
}
