import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { enableCompileCache, flushCompileCache } from 'node:module';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { app, dialog, Menu, nativeTheme, protocol } from 'electron';
import { type HomePaths, homePaths } from '../../client/home.ts';
import { withStorageFault } from '../../client/storage-fault.ts';
import { messageOf } from '../../shared/errors.ts';
import type { Engine } from '../engine/engine-api.ts';
import { type HomeLock, takeHome } from '../engine/take-home.ts';
import { STORE_OPTIONS } from '../registry/store-options.ts';
import { leaveAppImage } from './app-image.ts';
import { HIDDEN_FLAG } from './autostart-entry.ts';
import { serveBridge } from './bridge.ts';
import { followWorkspace } from './follow-workspace.ts';
import { avoidBrokenGpu } from './graphics.ts';
import { handleQuit } from './quit.ts';
import { lockDownPages } from './security.ts';
import { MainWindow } from './window.ts';

/** The tray and notifications wait for the page, but not for one that never comes up. */
const PAGE_WAIT_MS = 3000;
/** The main thread is left to the page's first terminals for this long. */
const FIRST_PAINT_MS = 300;

let isQuitting = false;

function keepDataIn(folder: string, paths: HomePaths): void {
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  } catch (error) {
    throw new Error(
      `Cannot use ${paths.root} as Muster's home (${messageOf(error)}). Fix that, or set MUSTER_HOME to another folder.`,
    );
  }
  app.setPath('userData', folder);
}

function wasStartedAtLogin(): boolean {
  return process.platform === 'darwin'
    ? app.getLoginItemSettings().wasOpenedAtLogin
    : process.argv.includes(HIDDEN_FLAG);
}

/** Ends the process, and never resolves, if another app keeps this home. That app has then shown its window. */
async function openEngine(
  paths: HomePaths,
  taking: Promise<HomeLock | undefined>,
  window: MainWindow,
): Promise<Engine> {
  const loading = window.scriptSent().then(() => import('../engine/start.ts'));
  const [lock, { startEngine }] = await Promise.all([taking, loading]);
  if (!lock) return new Promise(() => app.exit());
  return startEngine({
    paths,
    lock,
    openStore: async (location) =>
      new (await import('electron-store')).default({ ...location, ...STORE_OPTIONS }),
    desktop: window,
    onClosed: () => app.exit(),
  });
}

export async function runApp(paths: HomePaths): Promise<void> {
  if (leaveAppImage()) return app.exit();
  const dataFolder = join(paths.root, 'desktop');
  keepDataIn(dataFolder, paths);
  enableCompileCache(join(dataFolder, 'code-cache'));
  // Chromium otherwise keeps compiled code only for pages from the web.
  protocol.registerSchemesAsPrivileged([{ scheme: 'file', privileges: { standard: true, codeCache: true } }]);
  lockDownPages();
  avoidBrokenGpu();
  // Electron's default menu takes time to build, and takes Ctrl+W, Ctrl+R and others from the terminal.
  Menu.setApplicationMenu(null);
  await app.whenReady();

  app.once('before-quit', () => (isQuitting = true));
  // An engine without a window closes while the window's process starts.
  const taking = takeHome(paths, true);
  const window = new MainWindow(join(dataFolder, 'window.json'));
  const starting = openEngine(paths, taking, window);
  handleQuit(starting, window, paths);
  const pageReady = once(window, 'ready');

  const [engine] = await Promise.all([starting, serveBridge(starting, window, paths)]);
  const workspace = await followWorkspace(engine);
  workspace.observe(({ settings }) => {
    if (nativeTheme.themeSource !== settings.theme) nativeTheme.themeSource = settings.theme;
  });
  if (!wasStartedAtLogin()) window.show();
  app.on('activate', () => window.show());

  await Promise.race([pageReady, pause(PAGE_WAIT_MS)]);
  await pause(FIRST_PAINT_MS);
  const [{ callForAttention }, { showMenu }] = await Promise.all([
    import('./attention.ts'),
    import('./menu.ts'),
  ]);
  if (isQuitting) return;
  callForAttention(engine, workspace, window);
  showMenu(window);
  flushCompileCache();
  await (await import('./pasted-images.ts')).prunePastedImages(paths);
}

export async function failToStart(error: unknown): Promise<void> {
  // Quit takes the window from under a start that is still going on, and a message box would then hold Quit up.
  if (isQuitting) return;
  const title = 'Muster cannot start';
  const message = withStorageFault(homePaths().root, error);
  console.error(`${title}: ${message}`);
  await app.whenReady();
  dialog.showErrorBox(title, message);
  app.exit(1);
}
