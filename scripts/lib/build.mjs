import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { installedElectron } from './electron.mjs';
import { ensurePackages } from './packages.mjs';
import { root, run, say } from './shell.mjs';

const INPUTS = ['src', 'resources', 'package-lock.json', 'electron.vite.config.ts', 'scripts/lib'];
const stamp = join(root, 'out', 'built');

/** Programs built as one file each: the CLI and the MCP server so that they start fast, the hosts so that they can be copied. */
const STANDALONE = {
  cli: 'src/cli/index.ts',
  'cli-frequent': 'src/cli/frequent.ts',
  mcp: 'src/mcp/index.ts',
  'mcp-pool': 'src/main/extensions/mcp/pool/main.ts',
  'pty-host': 'src/main/terminals/pty/host-main.ts',
};

function lastChange(path) {
  const stats = statSync(path);
  const children = stats.isDirectory() ? readdirSync(path) : [];
  return Math.max(stats.mtimeMs, ...children.map((name) => lastChange(join(path, name))));
}

/** An Electron that is not there yet, or cannot run yet, is no reason to fail: the command only starts more slowly on it. */
export function writeCodeCaches() {
  const script = join(root, 'scripts', 'lib', 'code-cache.mjs');
  run(process.execPath, [script]);
  const electron = installedElectron();
  if (electron) spawnSync(electron, [script], { env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' } });
}

export async function build() {
  ensurePackages();
  say('building');
  const startedAt = new Date();
  process.chdir(root);
  const [electronVite, vite] = await Promise.all([import('electron-vite'), import('vite')]);
  await electronVite.build({ logLevel: 'warn' });
  for (const [name, entry] of Object.entries(STANDALONE)) {
    await vite.build({
      configFile: false,
      logLevel: 'warn',
      ssr: { noExternal: true },
      build: {
        ssr: entry,
        outDir: join('out', name),
        target: 'node20',
        minify: name.startsWith('cli'),
        rolldownOptions: {
          output: { format: 'cjs', entryFileNames: 'index.cjs', codeSplitting: false },
        },
      },
    });
  }
  // Bundled, node-pty looks for its binaries beside the bundle.
  cpSync('node_modules/node-pty/prebuilds', 'out/pty-host/prebuilds', {
    recursive: true,
    filter: (path) => !path.includes('win32'),
  });
  writeCodeCaches();
  writeFileSync(stamp, startedAt.toISOString());
  utimesSync(stamp, startedAt, startedAt);
}

export async function ensureBuilt() {
  ensurePackages();
  const builtAt = existsSync(stamp) ? statSync(stamp).mtimeMs : 0;
  if (INPUTS.some((input) => lastChange(join(root, input)) > builtAt)) await build();
}
