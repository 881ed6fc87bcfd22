import { spawnSync } from 'node:child_process';
import { ensureElectron } from './electron.mjs';
import { run } from './shell.mjs';

const OFFLINE = ['unshare', '--net', '--mount', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh'];
const canGoOffline = () => spawnSync(OFFLINE[0], [...OFFLINE.slice(1), 'true']).status === 0;

/**
 * Runs a script on the Node inside Electron: the runtime that ships, which also reads TypeScript.
 * With `offline`, where the system allows it, the script and what it starts can reach nothing but loopback, and
 * what they mount goes with them.
 */
export function runAsNode(args, { env = {}, offline = false } = {}) {
  const electron = ensureElectron();
  const [command, ...rest] = [...(offline && canGoOffline() ? OFFLINE : []), electron, ...args];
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
