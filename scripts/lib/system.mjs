import { spawnSync } from 'node:child_process';
import { fail, isInstalled, run, say } from './shell.mjs';

const ELECTRON_LIBRARIES = ['libgtk-3-0', 'libnss3', 'libasound2', 'libgbm1', 'libnotify4', 'libxss1'];

/** What the tests and the benchmark drive, as program: Debian package. */
const TEST_PROGRAMS = {
  tmux: 'tmux',
  git: 'git',
  ps: 'procps',
  ip: 'iproute2',
  zsh: 'zsh',
  fish: 'fish',
  vim: 'vim',
  less: 'less',
  htop: 'htop',
  Xvfb: 'xvfb',
  'dbus-daemon': 'dbus',
  'dbus-send': 'dbus',
  openbox: 'openbox',
  dunst: 'dunst',
  trayer: 'trayer',
  xdotool: 'xdotool',
  rg: 'ripgrep',
  gio: 'libglib2.0-bin',
  import: 'imagemagick',
  'fc-list': 'fontconfig',
};

function install(packages) {
  if (packages.length === 0) return;
  const names = [...new Set(packages)];
  const isRoot = process.getuid() === 0;
  if (!isInstalled('apt-get') || !(isRoot || process.env.CI)) {
    fail(`system packages are missing. On Debian or Ubuntu:\n\n  sudo apt-get install ${names.join(' ')}\n`);
  }
  say(`installing ${names.join(', ')}`);
  const apt = [...(isRoot ? [] : ['sudo']), 'env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get', '-qq', '-y'];
  run(apt[0], [...apt.slice(1), 'update']);
  run(apt[0], [...apt.slice(1), 'install', '--no-install-recommends', ...names]);
}

const output = (command, ...args) => spawnSync(command, args, { encoding: 'utf8' }).stdout ?? '';

export function ensureElectronLibraries(electron) {
  if (process.platform !== 'linux') return;
  // Electron opens libnotify at run time, so ldd does not list it.
  const canNotify = output('/sbin/ldconfig', '-p').includes('libnotify.so');
  if (canNotify && !output('ldd', electron).includes('not found')) return;
  const renamed = (name) => (output('apt-cache', 'show', `${name}t64`) ? `${name}t64` : name);
  install(ELECTRON_LIBRARIES.map(renamed));
}

export function ensureTestPrograms() {
  if (process.platform !== 'linux') return;
  const missing = Object.keys(TEST_PROGRAMS).filter((program) => !isInstalled(program));
  const hasEmoji = output('fc-list').includes('Emoji');
  install([
    ...missing.map((program) => TEST_PROGRAMS[program]),
    ...(hasEmoji ? [] : ['fonts-noto-color-emoji']),
  ]);
}
