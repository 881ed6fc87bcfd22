// Usage: test.mjs [--long] [VITEST ARGUMENT...]
import { spawnSync } from 'node:child_process';
import { ensureBuilt } from './lib/build.mjs';
import { ensurePackages } from './lib/packages.mjs';
import { runAsNode } from './lib/run-as-node.mjs';
import { ensureTestPrograms } from './lib/system.mjs';

const args = process.argv.slice(2);
const long = args[0] === '--long';

ensureTestPrograms();
await ensureBuilt();
ensurePackages('test/clis');

// Where the system allows it, the tests and the agents they start can reach nothing but loopback.
const offline = ['unshare', '--net', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh'];
const canIsolate = spawnSync(offline[0], [...offline.slice(1), 'true']).status === 0;

runAsNode(['node_modules/vitest/vitest.mjs', 'run', ...args.slice(long ? 1 : 0)], {
  env: long ? { MUSTER_TEST_LONG: '1' } : {},
  prefix: canIsolate ? offline : [],
});
