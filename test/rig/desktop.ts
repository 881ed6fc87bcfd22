export { type App, launchApp, type LaunchOptions, spawnApp } from './desktop/app.ts';
export type { ShownNotification } from './desktop/notifications.ts';
export { ended, until } from './desktop/programs.ts';
export { type Desktop, type DesktopOptions, startDesktop } from './desktop/virtual-desktop.ts';
