// Usage: run.mjs [--desktop] SCRIPT.ts [ARGUMENT...]; --desktop also installs a virtual desktop and the agent CLIs,
// and runs the script offline.
import { ensureBuilt } from './lib/build.mjs';
import { ensurePackages } from './lib/packages.mjs';
import { runAsNode } from './lib/run-as-node.mjs';
import { ensureTestPrograms } from './lib/system.mjs';

const args = process.argv.slice(2);
const hasDesktop = args[0] === '--desktop';
if (hasDesktop) {
  args.shift();
  ensureTestPrograms();
  ensurePackages('test/clis');
}
await ensureBuilt();
// Ctrl+C reaches the script too. Wait while it cleans up.
process.on('SIGINT', () => {});
runAsNode(args, { offline: hasDesktop });
