import { launchApp } from '../rig/desktop.ts';
import type { World } from './world.ts';

export const SESSION_ROWS = `[...document.querySelectorAll('[role=treeitem]')].filter((row) => /^(agent|title)-/.test(row.ariaLabel))`;

export async function openApp(world: World): Promise<void> {
  if (world.app) return;
  const { sandbox, appExecutable } = world.machine;
  world.app = await launchApp(sandbox, world.desktop, { executable: appExecutable });
}

export async function closeApp(world: World, how: 'quit' | 'kill'): Promise<void> {
  const { app } = world;
  world.app = undefined;
  await app?.[how]().catch((error) => world.find(String(error)));
}

/** Its command line does not tell it from the zygote that it was forked from. */
export async function rendererPid({ app }: World): Promise<number | undefined> {
  return app?.electron.evaluate(({ BrowserWindow }) =>
    BrowserWindow.getAllWindows()[0]?.webContents.getOSProcessId(),
  );
}

/** Goes through the main process, as Playwright does not follow a page into a new renderer. Undefined without a page. */
export async function inPage<Value>({ app }: World, script: string): Promise<Value | undefined> {
  return app?.electron.evaluate(({ BrowserWindow }, code) => {
    const { webContents } = BrowserWindow.getAllWindows()[0]!;
    if (webContents.isCrashed() || webContents.isLoading()) return undefined;
    const timeUp = new Promise((resolve) => setTimeout(resolve, 3000));
    return Promise.race([webContents.executeJavaScript(code), timeUp]);
  }, script);
}
