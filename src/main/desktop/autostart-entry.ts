/** The app was started by the desktop at login, and stays in the tray. */
export const HIDDEN_FLAG = '--hidden';

/** An argument of `Exec`, by the Desktop Entry Specification: quoted first, then escaped as any value is. */
function execWord(word: string): string {
  const quoted = /^[\w./=-]+$/.test(word) ? word : `"${word.replace(/["`$\\]/g, '\\$&')}"`;
  return quoted.replaceAll('\\', '\\\\').replaceAll('\n', '\\n').replaceAll('%', '%%');
}

export function autostartEntry(command: string[]): string {
  return `[Desktop Entry]
Type=Application
Name=Muster
Comment=Starts Muster in the tray
Exec=${command.map(execWord).join(' ')}
Terminal=false
`;
}

/** A desktop's own settings turn an entry off by a line in it. */
export function isTurnedOff(entry: string): boolean {
  return /^(Hidden\s*=\s*true|X-GNOME-Autostart-enabled\s*=\s*false)\s*$/m.test(entry);
}
