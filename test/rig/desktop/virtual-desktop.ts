import { chmodSync, existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import dbus from 'dbus-native';
import { type Notifications, startDunst } from './notifications.ts';
import { Programs, until } from './programs.ts';
import { startStatusNotifierHost, type Tray } from './tray.ts';

export interface DesktopOptions {
  /**
   * `dbus`, the default, is the tray of KDE and GNOME: `desktop.tray` reads it, but nothing draws it.
   * `trayer` is an X11 tray in the top right corner, for screenshots and real clicks.
   */
  tray?: 'dbus' | 'trayer' | 'none';
  width?: number;
  height?: number;
}

export interface Desktop {
  /** What a program needs in its environment to appear here. */
  env: Record<string, string>;
  notifications: Notifications;
  readonly tray: Tray;
  /** Real keys and clicks, which pass through the window manager. */
  xdotool(...args: string[]): Promise<string>;
  /** The X ids of a process's windows that are on screen. */
  windowsOf(pid: number): Promise<string[]>;
  /** Saves the whole screen as a PNG. */
  screenshot(file: string): Promise<void>;
  stop(): Promise<void>;
}

// With no service folders, the bus starts nothing of the machine's own desktop.
const busConfig = (folder: string): string => `<busconfig>
  <type>session</type>
  <listen>unix:path=${join(folder, 'bus')}</listen>
  <policy context="default">
    <allow user="*"/><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/>
  </policy>
</busconfig>`;

const OPENBOX_CONFIG = `<openbox_config xmlns="http://openbox.org/3.4/rc">
  <theme><name>Clearlooks</name><animateIconify>no</animateIconify></theme>
  <keyboard><keybind key="A-F4"><action name="Close"/></keybind></keyboard>
  <mouse><context name="Client">
    <mousebind button="Left" action="Press"><action name="Focus"/><action name="Raise"/></mousebind>
  </context></mouse>
</openbox_config>`;

const TRAYER_FLAGS = '--edge top --align right --widthtype pixel --width 40 --height 28'.split(' ');

/** Starts a private X server, session bus, window manager, notification daemon and tray. */
export async function startDesktop(options: DesktopOptions = {}): Promise<Desktop> {
  const { tray: trayKind = 'dbus', width = 1600, height = 1000 } = options;
  const folder = mkdtempSync(join(tmpdir(), 'muster-desktop-'));
  // The tests of an installed app run it as an ordinary user.
  chmodSync(folder, 0o711);
  const programs = new Programs(folder);
  const write = (name: string, text: string): string => {
    writeFileSync(join(folder, name), text);
    return join(folder, name);
  };
  const end = async (): Promise<void> => {
    await programs.stop();
    rmSync(folder, { recursive: true, force: true });
  };

  try {
    // Only the abstract socket: the one in /tmp would replace that of a server in another network namespace.
    const xFlags = `-displayfd 1 -screen 0 ${width}x${height}x24 -nolisten tcp -nolisten unix -noreset`;
    const [display, busAddress] = await Promise.all([
      programs.serve('Xvfb', ...xFlags.split(' ')),
      programs.serve('dbus-daemon', '--print-address', '--config-file', write('bus.xml', busConfig(folder))),
    ]);
    const env = { DISPLAY: `:${display}`, DBUS_SESSION_BUS_ADDRESS: busAddress };
    Object.assign(programs.env, env);

    const managing = join(folder, 'managing');
    programs.start(
      'openbox',
      '--config-file',
      write('rc.xml', OPENBOX_CONFIG),
      '--startup',
      `touch ${managing}`,
    );
    const bus = dbus.sessionBus({ busAddress, plainValues: true });
    const notifications = await startDunst(programs, bus, folder);
    await until('openbox', () => existsSync(managing));

    const xdotool = (...args: string[]): Promise<string> => programs.run('xdotool', ...args);
    const tray = trayKind === 'dbus' ? await startStatusNotifierHost(bus) : undefined;
    if (trayKind === 'trayer') {
      programs.start('trayer', ...TRAYER_FLAGS);
      await until('trayer', () => xdotool('search', '--onlyvisible', '--class', 'trayer'));
    }

    return {
      env,
      notifications,
      get tray() {
        if (!tray) throw new Error('Only the D-Bus tray can be read');
        return tray;
      },
      xdotool,
      // A tray icon is on no desktop. xdotool fails when it finds nothing.
      windowsOf: (pid) =>
        xdotool('search', '--all', '--onlyvisible', '--desktop', '0', '--pid', String(pid)).then(
          (ids) => ids.split('\n'),
          () => [],
        ),
      async screenshot(file) {
        mkdirSync(dirname(file), { recursive: true });
        await programs.run('import', '-silent', '-window', 'root', file);
      },
      async stop() {
        await bus.close();
        await end();
      },
    };
  } catch (error) {
    await end();
    throw error;
  }
}
