// Usage: test.mjs [--long | --installs] [VITEST ARGUMENT...]
import { ensureBuilt } from './lib/build.mjs';
import { makeInstalls } from './lib/installs.mjs';
import { ensurePackages } from './lib/packages.mjs';
import { runAsNode } from './lib/run-as-node.mjs';
import { ensureTestPrograms } from './lib/system.mjs';

const args = process.argv.slice(2);
const suite = /^--(long|installs)$/.test(args[0]) ? args.shift().slice(2) : '';

ensureTestPrograms();
await ensureBuilt();
ensurePackages('test/clis');
const installs = suite === 'installs' ? makeInstalls() : '';

runAsNode(['node_modules/vitest/vitest.mjs', 'run', ...args], {
  env: { MUSTER_TEST_SUITE: suite, MUSTER_TEST_INSTALLS: installs },
  offline: true,
});
