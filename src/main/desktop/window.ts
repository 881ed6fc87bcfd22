import { EventEmitter, once } from 'node:events';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { app, BrowserWindow, type IpcMainEvent, type IpcMainInvokeEvent, nativeTheme } from 'electron';
import { installRoot } from '../../client/install.ts';
import { type DesktopPush, IPC, type MenuEntry } from '../../shared/bridge.ts';
import type { Push } from '../../shared/workspace.ts';
import { iconFile } from './icon-file.ts';
import { MIN_SIZE, rememberedSize, rememberSize } from './window-size.ts';

/** A page that keeps crashing is reloaded no more often than this. */
const RELOAD_INTERVAL_MS = 5000;
/** How long a page that hangs can hold up Quit. */
const UNLOAD_WAIT_MS = 2000;
/** How long a page that does not load can hold up the engine. */
const SCRIPT_WAIT_MS = 1000;

const backgroundColor = (): string => (nativeTheme.shouldUseDarkColors ? '#17181c' : '#f6f6f7');

/** The app's one window. It starts hidden, and closing it only hides it again. */
export class MainWindow extends EventEmitter<{ ready: []; watch: [sessionId: string | null] }> {
  readonly native: BrowserWindow;
  /** The page's commands, for the menu bar. */
  commands: MenuEntry[] = [];
  #maximizeOnShow: boolean;
  #closing = false;
  #isReplacingPage = false;
  /** What the page is told once it listens; undefined while it does. */
  #held: DesktopPush[] | undefined = [];
  #focusedSession: string | null = null;
  #watchedSession: string | null = null;
  #reloadedAt = -Infinity;

  constructor(sizeFile: string) {
    super();
    const { maximized, ...size } = rememberedSize(sizeFile);
    this.#maximizeOnShow = maximized;
    const native = new BrowserWindow({
      ...size,
      ...MIN_SIZE,
      show: false,
      title: 'Muster',
      backgroundColor: backgroundColor(),
      ...(process.platform === 'darwin' ? { titleBarStyle: 'hiddenInset' } : { icon: iconFile('app') }),
      webPreferences: {
        preload: join(installRoot, 'out', 'preload', 'index.cjs'),
        sandbox: true,
        contextIsolation: true,
        spellcheck: false,
        v8CacheOptions: 'bypassHeatCheck',
      },
    });
    this.native = native;
    this.#load();

    rememberSize(native, sizeFile);
    nativeTheme.on('updated', () => this.#closing || native.setBackgroundColor(backgroundColor()));
    for (const change of ['focus', 'blur', 'show', 'hide', 'minimize', 'restore']) {
      (native as EventEmitter).on(change, () => this.#updateWatched());
    }
    native.on('close', (event) => {
      if (this.#closing) return;
      event.preventDefault();
      this.#hide();
    });
    native.webContents.on('render-process-gone', () => this.#recover());
  }

  /** Until then the page needs the main thread at every step, and from then on it is busy by itself. */
  async scriptSent(): Promise<void> {
    const { webRequest } = this.native.webContents.session;
    const sent = new Promise((resolve) => webRequest.onCompleted({ urls: ['file:///*.js'] }, resolve));
    await Promise.race([sent, pause(SCRIPT_WAIT_MS)]);
    webRequest.onCompleted(null);
  }

  /** Brings the window to the front, and in it the session's pane. */
  show(sessionId?: string): void {
    if (this.#closing) return;
    if (sessionId) this.ask({ type: 'reveal', sessionId });
    if (this.#maximizeOnShow) this.native.maximize();
    this.#maximizeOnShow = false;
    if (this.native.isMinimized()) this.native.restore();
    this.native.show();
    if (process.platform === 'darwin') app.focus({ steal: true });
  }

  replacePage(between: () => void): void {
    if (this.#closing) return;
    this.#isReplacingPage = true;
    // What waited for the old page was about its sessions.
    this.#held = [];
    this.focusSession(null);
    this.native.webContents.once('did-navigate', () => {
      this.#isReplacingPage = false;
      between();
    });
    this.#load();
  }

  /** Unlike the engine's pushes, which a new page makes up for by reading the workspace, these wait for it. */
  ask(push: DesktopPush): void {
    if (this.#held) return void this.#held.push(push);
    // Otherwise the pane that had the focus would count as seen, in the moment before the page switches.
    if (push.type === 'reveal') this.focusSession(push.sessionId);
    if (push.type === 'inbox') this.focusSession(null);
    this.send(push);
  }

  send(push: Push | DesktopPush): void {
    if (!this.#closing && !this.native.webContents.isCrashed()) this.native.webContents.send(IPC.push, push);
  }

  pageIsReady(commands: MenuEntry[]): void {
    if (this.#isReplacingPage) return;
    const held = this.#held ?? [];
    this.#held = undefined;
    for (const push of held) this.ask(push);
    this.#updateWatched();
    this.commands = commands;
    this.emit('ready');
  }

  /** Whether a message came from our page, and not from a frame in it or from other contents. */
  sent(event: IpcMainEvent | IpcMainInvokeEvent): boolean {
    return !this.native.isDestroyed() && event.senderFrame === this.native.webContents.mainFrame;
  }

  focusSession(sessionId: string | null): void {
    this.#focusedSession = sessionId;
    this.#updateWatched();
  }

  /** Lets the page unload, then ends the window for good. */
  async destroy(): Promise<void> {
    this.#closing = true;
    this.#updateWatched();
    const closed = once(this.native, 'closed');
    this.native.close();
    await Promise.race([closed, pause(UNLOAD_WAIT_MS)]);
  }

  #load(): void {
    // A load that a crash or Quit cuts short rejects, and both are handled where they happen.
    this.native.loadFile(join(installRoot, 'out', 'renderer', 'index.html')).catch(() => {});
  }

  #hide(): void {
    if (process.platform === 'darwin' && this.native.isFullScreen()) {
      // Hiding a full-screen window would leave its space black.
      this.native.once('leave-full-screen', () => this.native.hide()).setFullScreen(false);
    } else {
      this.native.hide();
    }
  }

  #updateWatched(): void {
    const { native } = this;
    const inView = !this.#closing && native.isFocused() && native.isVisible() && !native.isMinimized();
    const watched = inView && !this.#held ? this.#focusedSession : null;
    if (watched === this.#watchedSession) return;
    this.#watchedSession = watched;
    this.emit('watch', watched);
  }

  #recover(): void {
    if (this.#closing) return;
    this.#held ??= [];
    this.focusSession(null);
    const wait = Math.max(0, this.#reloadedAt + RELOAD_INTERVAL_MS - performance.now());
    this.#reloadedAt = performance.now() + wait;
    setTimeout(() => this.#closing || this.#load(), wait);
  }
}
