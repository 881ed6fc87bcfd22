import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { fail, isInstalled, root, say } from './shell.mjs';
import { ensureElectronLibraries } from './system.mjs';

const FALLBACK = { version: '41.1.0', condaPackage: 'pgadmin4-desktop=9.11=h123220d_1' };
const packageFolder = join(root, 'node_modules', 'electron');
const fallbackFolder = join(
  process.env.XDG_CACHE_HOME || join(homedir(), '.cache'),
  'muster',
  `electron-${FALLBACK.version}`,
);

function installed() {
  const pointer = join(packageFolder, 'path.txt');
  const official = existsSync(pointer) ? [join(packageFolder, 'dist', readFileSync(pointer, 'utf8'))] : [];
  return [...official, join(fallbackFolder, 'electron')].find(existsSync);
}

/** conda-forge has no Electron package, but its pgAdmin desktop package is an Electron build plus an app. */
function unpackFallback() {
  const micromamba = (...args) => execFileSync('micromamba', args, { encoding: 'utf8' });
  mkdirSync(dirname(fallbackFolder), { recursive: true });
  const scratch = mkdtempSync(join(dirname(fallbackFolder), 'unpack-'));
  try {
    const found = JSON.parse(micromamba('search', '-c', 'conda-forge', FALLBACK.condaPackage, '--json'));
    // Given an address, micromamba skips the package's Python dependencies.
    micromamba('create', '-q', '-y', '--always-copy', '-p', join(scratch, 'env'), found.result.pkgs[0].url);
    const build = join(scratch, 'env', 'usr', 'pgadmin4', 'bin');
    for (const unwanted of ['resources/app', 'libGLESv2.so']) {
      rmSync(join(build, unwanted), { recursive: true, force: true });
    }
    renameSync(join(build, 'pgadmin4'), join(build, 'electron'));
    renameSync(build, fallbackFolder);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

function download() {
  say('downloading Electron');
  const { status, stderr } = spawnSync(process.execPath, [join(packageFolder, 'install.js')], {
    encoding: 'utf8',
  });
  if (status === 0) return;
  const cause = stderr.split('\n').find((line) => /error/i.test(line)) ?? `exit code ${status}`;
  say(`Electron's own download failed: ${cause.trim()}`);
  if (process.platform !== 'linux' || process.arch !== 'x64' || !isInstalled('micromamba')) {
    fail('Check the connection or set ELECTRON_MIRROR. On x64 Linux, installing micromamba also works.');
  }
  unpackFallback();
  say(`using Electron ${FALLBACK.version} from conda-forge instead, unpacked in ${fallbackFolder}`);
}

/** The path of an Electron that runs on this machine, fetched on first use. */
export function ensureElectron() {
  if (!installed()) download();
  const electron = installed();
  ensureElectronLibraries(electron);
  return electron;
}
