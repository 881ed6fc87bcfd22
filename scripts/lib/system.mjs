import { spawnSync } from 'node:child_process';
import { fail, isInstalled, run, say } from './shell.mjs';

const ELECTRON_LIBRARIES = ['libgtk-3-0', 'libnss3', 'libasound2', 'libgbm1', 'libnotify4', 'libxss1'];

/** What the tests and the benchmark drive, as program: Debian package. */
const TEST_PROGRAMS = {
  tmux: 'tmux',
  git: 'git',
  'git-lfs': 'git-lfs',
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
  openssl: 'openssl',
  '/usr/lib/dovecot/imap': 'dovecot-imapd',
  ssh: 'openssh-client',
  '/usr/sbin/sshd': 'openssh-server',
};

/** The packages among them that come with a service. */
const SERVERS = [
  { name: 'dovecot-imapd', program: '/usr/sbin/dovecot', service: 'dovecot' },
  { name: 'openssh-server', program: '/usr/sbin/sshd', service: 'ssh' },
];

/**
 * Debian starts a server as it installs it, and again at each boot. The tests start their own, so this forbids the
 * first for the length of the install, unless the system has a policy of its own, and turns off the second.
 */
const withoutServices = (services) => `
  policy=/usr/sbin/policy-rc.d
  if [ ! -e $policy ]; then
    trap 'rm -f $policy' EXIT
    trap 'exit 1' INT TERM HUP
    printf '#!/bin/sh\\nexit 101\\n' > $policy && chmod 755 $policy || exit
  fi
  "$@" || exit
  for service in ${services.join(' ')}; do
    update-rc.d $service disable || exit
    # Ubuntu starts sshd from a socket.
    [ ! -e /lib/systemd/system/$service.socket ] || systemctl disable $service.socket 2>/dev/null || :
  done`;

function install(packages) {
  if (packages.length === 0) return;
  const names = [...new Set(packages)];
  const services = SERVERS.filter(({ name, program }) => names.includes(name) && !isInstalled(program)).map(
    ({ service }) => service,
  );
  const isRoot = process.getuid() === 0;
  if (!isInstalled('apt-get') || !(isRoot || process.env.CI)) {
    const after = services.length > 0 ? ` && sudo systemctl disable --now ${services.join(' ')}` : '';
    fail(
      `system packages are missing. On Debian or Ubuntu:\n\n  sudo apt-get install ${names.join(' ')}${after}\n`,
    );
  }
  say(`installing ${names.join(', ')}`);
  const asRoot = (...words) => (isRoot ? run(words[0], words.slice(1)) : run('sudo', words));
  const apt = ['env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get', '-qq', '-y'];
  const guard = services.length > 0 ? ['sh', '-c', withoutServices(services), 'sh'] : [];
  asRoot(...apt, 'update');
  asRoot(...guard, ...apt, 'install', '--no-install-recommends', ...names);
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
  const hasCjk = output('fc-list', ':lang=zh') !== '';
  install([
    ...missing.map((program) => TEST_PROGRAMS[program]),
    ...(hasEmoji ? [] : ['fonts-noto-color-emoji']),
    ...(hasCjk ? [] : ['fonts-wqy-microhei']),
  ]);
}
