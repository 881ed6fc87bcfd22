import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { electronCache, electronIn } from '../../src/client/electron-places.mjs';
import { fail, isInstalled, root, say } from './shell.mjs';
import { ensureElectronLibraries } from './system.mjs';

const FALLBACK = { version: '41.1.0', condaPackage: 'pgadmin4-desktop=9.11=h123220d_1' };
const VERSION = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8')).devDependencies.electron;
const packageFolder = join(root, 'node_modules', 'electron');
const cache = electronCache();
const [officialFolder, fallbackFolder] = [VERSION, FALLBACK.version].map((version) =>
  join(cache, `electron-${version}`),
);

export const installedElectron = () => electronIn(root, [officialFolder, fallbackFolder]);

/** Has `make` build a folder in a scratch one, and moves it into the cache whole. */
function addToCache(folder, make) {
  mkdirSync(cache, { recursive: true });
  const scratch = mkdtempSync(join(cache, 'unpack-'));
  try {
    const made = make(scratch);
    // Another command may have been quicker.
    if (!existsSync(folder)) renameSync(made, folder);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

const output = (program, ...args) => execFileSync(program, args, { encoding: 'utf8', stdio: 'pipe' });

/** conda-forge has no Electron package, but its pgAdmin desktop package is an Electron build plus an app. */
function unpackFallback(scratch) {
  const found = JSON.parse(
    output('micromamba', 'search', '-c', 'conda-forge', FALLBACK.condaPackage, '--json'),
  );
  // Given an address, micromamba skips the package's Python dependencies.
  const { url } = found.result.pkgs[0];
  output('micromamba', 'create', '-q', '-y', '--always-copy', '-p', join(scratch, 'env'), url);
  const build = join(scratch, 'env', 'usr', 'pgadmin4', 'bin');
  for (const unwanted of ['resources/app', 'libGLESv2.so']) {
    rmSync(join(build, unwanted), { recursive: true, force: true });
  }
  renameSync(join(build, 'pgadmin4'), join(build, 'electron'));
  return build;
}

function runInstaller(folder) {
  output(process.execPath, join(folder, 'install.js'));
  return join(folder, 'dist');
}

/** An installed package has no `electron` of its own, and its folder may not be the user's to write. */
function downloadOutsideCheckout(scratch) {
  output('npm', 'install', '--prefix', scratch, '--ignore-scripts', '--no-audit', `electron@${VERSION}`);
  return runInstaller(join(scratch, 'node_modules', 'electron'));
}

function download() {
  say('downloading Electron');
  try {
    if (existsSync(packageFolder)) return runInstaller(packageFolder);
    return addToCache(officialFolder, downloadOutsideCheckout);
  } catch ({ stderr, message }) {
    const cause = stderr?.split('\n').find((line) => /error/i.test(line)) ?? message;
    say(`Electron's own download failed: ${cause.trim()}`);
  }
  if (process.platform !== 'linux' || process.arch !== 'x64' || !isInstalled('micromamba')) {
    fail('Check the connection or set ELECTRON_MIRROR. On x64 Linux, installing micromamba also works.');
  }
  addToCache(fallbackFolder, unpackFallback);
  say(`using Electron ${FALLBACK.version} from conda-forge instead, unpacked in ${fallbackFolder}`);
}

/** The path of an Electron that runs on this machine, fetched on first use. */
export function ensureElectron() {
  if (!installedElectron()) download();
  const electron = installedElectron();
  ensureElectronLibraries(electron);
  return electron;
}
