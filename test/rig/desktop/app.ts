import { type ChildProcess, spawn } from 'node:child_process';
import { join } from 'node:path';
import { _electron, type ElectronApplication, type Page } from 'playwright-core';
import type { Sandbox } from '../sandbox.ts';
import { ended, hasEnded, until } from './programs.ts';
import type { Desktop } from './virtual-desktop.ts';

export interface LaunchOptions {
  /** Another Electron than the one that runs the tests. */
  executable?: string;
  args?: string[];
  env?: Record<string, string>;
}

export interface App {
  pid: number;
  page: Page;
  /** Runs code in the main process. */
  electron: ElectronApplication;
  /** Uncaught errors and CSP violations of the page. `quit` and `kill` throw if there are any. */
  errors: string[];
  isOnScreen(): Promise<boolean>;
  resize(width: number, height: number): Promise<void>;
  /** Closes the window through the window manager, as its close button does. */
  closeWindow(): Promise<void>;
  /** Resolves to the exit code, or to the signal that ended the app. */
  ended(): Promise<number | string | null>;
  /** Quits as the menu does. Does nothing more if the app has ended. */
  quit(): Promise<void>;
  /** `kill -9` of the main process. */
  kill(): Promise<void>;
}

const ROOT = join(import.meta.dirname, '..', '..', '..');

function command(
  sandbox: Sandbox,
  desktop: Desktop,
  options: LaunchOptions,
): { args: string[]; env: Record<string, string>; cwd: string } {
  // Chromium's sandbox cannot start as root, nor where a CI machine forbids user namespaces.
  const args = [ROOT, '--no-sandbox', ...(options.args ?? [])];
  return { args, env: { ...sandbox.env, ...desktop.env, ...options.env }, cwd: sandbox.home };
}

/** Starts the built app as a launcher would, with no debugger attached. */
export function spawnApp(sandbox: Sandbox, desktop: Desktop, options: LaunchOptions = {}): ChildProcess {
  const { args, ...rest } = command(sandbox, desktop, options);
  const child = spawn(process.execPath, args, { ...rest, stdio: ['ignore', 'ignore', 'pipe'] });
  child.stderr.setEncoding('utf8').resume();
  return child;
}

function collectErrors(electron: ElectronApplication): string[] {
  const errors: string[] = [];
  electron.context().on('weberror', (thrown) => errors.push(thrown.error().stack ?? thrown.error().message));
  electron.context().on('console', (message) => {
    if (/Content.Security.Policy/.test(message.text())) errors.push(message.text());
  });
  return errors;
}

/** Starts the built app under Playwright, and waits until its window is on screen and has the focus. */
export async function launchApp(
  sandbox: Sandbox,
  desktop: Desktop,
  options: LaunchOptions = {},
): Promise<App> {
  const { args, ...rest } = command(sandbox, desktop, options);
  const electron = await _electron.launch({
    ...rest,
    args: ['-r', join(import.meta.dirname, 'wait-for-playwright.cjs'), ...args],
    timeout: 30_000,
    executablePath: options.executable ?? process.execPath,
    // Playwright would otherwise force the light theme.
    colorScheme: null,
  });
  const errors = collectErrors(electron);
  const child = electron.process();
  const pid = child.pid!;
  let stderr = '';
  child.stderr!.on('data', (text) => (stderr += text));

  const isOnScreen = async (): Promise<boolean> => (await desktop.windowsOf(pid)).length > 0;
  const hasFocus = async (): Promise<boolean> =>
    (await desktop.xdotool('getactivewindow', 'getwindowpid')) === String(pid);

  let page: Page;
  try {
    page = await electron.firstWindow();
    await until('the window', hasFocus);
    await until('the page', () => page.evaluate('!!window.muster && document.readyState === "complete"'));
  } catch (cause) {
    child.kill('SIGKILL');
    throw new Error(`The app did not open:\n${stderr}`, { cause });
  }

  async function untilEnded(): Promise<void> {
    await until('the app to end', () => hasEnded(child)).finally(() => child.kill('SIGKILL'));
    if (errors.length > 0) throw new Error(`The page reported errors:\n${errors.splice(0).join('\n')}`);
  }

  return {
    pid,
    page,
    electron,
    errors,
    isOnScreen,
    async resize(width, height) {
      await electron.evaluate(
        ({ BrowserWindow }, size) =>
          BrowserWindow.getAllWindows()[0]!.setContentSize(size.width, size.height),
        { width, height },
      );
      await until('the new size', () =>
        page.evaluate(`innerWidth === ${width} && innerHeight === ${height}`),
      );
    },
    async closeWindow() {
      await until('the window to have the focus', hasFocus);
      await desktop.xdotool('key', 'alt+F4');
      await until('the window to close', async () => !(await isOnScreen()));
    },
    ended: () => ended(child),
    async quit() {
      // The app may be gone before it answers.
      if (!hasEnded(child)) electron.evaluate(({ app }) => app.quit()).catch(() => {});
      await untilEnded();
    },
    async kill() {
      child.kill('SIGKILL');
      await untilEnded();
    },
  };
}
