import { app } from 'electron';

/** The page stays where it is, is granted nothing, and Chromium has no reason to use the network. Call before `ready`. */
export function lockDownPages(): void {
  app.commandLine.appendSwitch('disable-background-networking');
  app.commandLine.appendSwitch('no-proxy-server');

  app.on('session-created', (session) => {
    // Turning the spell checker off is not enough to keep it from fetching a dictionary.
    session.setSpellCheckerLanguages([]);
    session.setSpellCheckerEnabled(false);
    session.setPermissionRequestHandler((_contents, _permission, grant) => grant(false));
    session.setPermissionCheckHandler(() => false);
    session.on('will-download', (event) => event.preventDefault());
  });

  app.on('web-contents-created', (_event, contents) => {
    contents.setWindowOpenHandler(() => ({ action: 'deny' }));
    contents.on('will-frame-navigate', (event) => event.preventDefault());
  });
}
