import { hash } from 'node:crypto';
import { rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { app } from 'electron';
import { type HomePaths, homePaths } from '../../client/home.ts';
import { installRoot } from '../../client/install.ts';
import { MusterError } from '../../shared/errors.ts';
import { installFile, readTextFile } from '../system/files.ts';
import { autostartEntry, HIDDEN_FLAG, isTurnedOff } from './autostart-entry.ts';

// The system keeps this setting, not config.toml, since the system's own settings can change it too.

const isUsualHome = ({ root }: HomePaths): boolean => root === homePaths({ HOME: homedir() }).root;

function entryFile(paths: HomePaths): string {
  const name = isUsualHome(paths) ? 'muster' : `muster-${hash('sha256', paths.root).slice(0, 8)}`;
  return join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'autostart', `${name}.desktop`);
}

function launchCommand({ root }: HomePaths): string[] {
  const program = app.isPackaged ? [process.execPath] : [process.execPath, installRoot];
  const inherited = app.commandLine.hasSwitch('no-sandbox') ? ['--no-sandbox'] : [];
  return ['env', `MUSTER_HOME=${root}`, ...program, ...inherited, HIDDEN_FLAG];
}

export function startsAtLogin(paths: HomePaths): boolean {
  if (process.platform === 'darwin') return isUsualHome(paths) && app.getLoginItemSettings().openAtLogin;
  const entry = readTextFile(entryFile(paths));
  return entry !== undefined && !isTurnedOff(entry);
}

export function setStartAtLogin(paths: HomePaths, isOn: boolean): void {
  if (process.platform !== 'darwin') {
    if (isOn) installFile(entryFile(paths), autostartEntry(launchCommand(paths)), 0o644);
    else rmSync(entryFile(paths), { force: true });
  } else if (isOn && !(app.isPackaged && isUsualHome(paths))) {
    // A login item takes no arguments and no environment.
    const message = 'macOS can start only the installed app at login, and only with its usual home.';
    throw new MusterError('INVALID_OPERATION', message);
  } else {
    app.setLoginItemSettings({ openAtLogin: isOn });
  }
}
