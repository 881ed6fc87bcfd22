import { afterAll, onTestFinished } from 'vitest';
import {
  type App,
  type Desktop,
  type DesktopOptions,
  launchApp,
  type LaunchOptions,
  startDesktop,
} from './desktop.ts';
import type { Sandbox } from './sandbox.ts';

/** A desktop that ends with the running test. */
export async function testDesktop(options?: DesktopOptions): Promise<Desktop> {
  const desktop = await startDesktop(options);
  onTestFinished(desktop.stop);
  return desktop;
}

/** A desktop that the tests of one file share. Await it at the top of the file. */
export async function sharedDesktop(options?: DesktopOptions): Promise<Desktop> {
  const desktop = await startDesktop(options);
  afterAll(desktop.stop);
  return desktop;
}

/** An app that quits with the running test, which fails if the page reported an error. A failure leaves a screenshot. */
export async function testApp(sandbox: Sandbox, desktop: Desktop, options?: LaunchOptions): Promise<App> {
  const app = await launchApp(sandbox, desktop, options);
  onTestFinished(async ({ task }) => {
    if (task.result?.state === 'fail') await desktop.screenshot(`test-results/failed-${task.id}.png`);
    await app.quit();
  });
  return app;
}
