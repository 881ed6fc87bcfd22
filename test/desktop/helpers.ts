import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type App, until } from '../rig/desktop.ts';
import type { Sandbox } from '../rig/sandbox.ts';
import { standInConfig } from '../rig/stand-in.ts';
import { paneOf, rowOf } from '../window/driver.ts';

export const STAND_IN = standInConfig({ programStatus: true });

/** Starts stand-in agents, as `title: script`. They work until the returned function is called, and then follow their scripts. */
export async function heldAgents(sandbox: Sandbox, scripts: Record<string, string>): Promise<() => void> {
  const release = join(sandbox.root, `release-${crypto.randomUUID()}`);
  await Promise.all(
    Object.entries(scripts).map(async ([title, script]) => {
      const task = `work until ${release}; ${script}`;
      await sandbox.call('session.add', {
        title,
        path: sandbox.home,
        command: 'stand-in',
        task,
        assertDone: false,
        start: true,
      });
      await sandbox.untilState(title, 'working');
    }),
  );
  return () => writeFileSync(release, '');
}

/** Calls a desktop operation as the page does. */
export function askDesktop(app: App, name: string, input: unknown): Promise<unknown> {
  return app.page.evaluate(`muster.desktop(${JSON.stringify(name)}, ${JSON.stringify(input)})`);
}

/** The title of the session whose terminal gets the keys. */
export function focusedPane(app: App): Promise<string | undefined> {
  return app.page.evaluate(
    `document.activeElement.closest('.xterm')?.closest('[data-focused=true]')?.ariaLabel.replace('Pane: ', '')`,
  );
}

/** Opens a session from the sidebar. */
export async function openSession(app: App, title: string): Promise<void> {
  await rowOf(app, title).click();
  await until(`${title} to have the focus`, async () => (await focusedPane(app)) === title);
  // The shell answers in order, so it has heard of the focus once it has answered this.
  await askDesktop(app, 'readClipboard', {});
}

/** The visible text of a session's terminal. */
export async function screenOf(app: App, title: string): Promise<string> {
  return (await paneOf(app, title).locator('.xterm-rows').innerText()).replaceAll('\u00a0', ' ');
}
