// Makes the pictures in docs/images from the demo, on a virtual desktop.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { type App, launchApp, startDesktop } from '../test/rig/desktop.ts';
import { createSandbox } from '../test/rig/sandbox.ts';
import { seedDemo } from './demo/seed.ts';

const IMAGES = join(import.meta.dirname, '..', 'docs', 'images');
const [WIDTH, HEIGHT, SCALE] = [1340, 740, 2];

async function capture({ page }: App): Promise<void> {
  async function save(name: string, selector = 'body'): Promise<void> {
    const path = join(IMAGES, `${name}.png`);
    await page.locator(selector).screenshot({ path });
    // A palette makes the file a third of the size.
    execFileSync('mogrify', ['-strip', '+dither', '-colors', '255', '-format', 'png', path]);
    console.log(path);
  }

  for (const colorScheme of ['light', 'dark'] as const) {
    await page.emulateMedia({ colorScheme });
    await page.locator('.xterm-rows', { hasText: 'stand-in' }).nth(2).waitFor();
    await save(`window-${colorScheme}`);
  }
  await page.getByRole('button', { name: 'New session', exact: true }).click();
  await page.getByLabel('Task').fill('Add a test for two renewals at once.');
  await save('new-session', '[role=dialog]');
}

const sandbox = createSandbox();
const desktop = await startDesktop({ width: (WIDTH + 100) * SCALE, height: (HEIGHT + 100) * SCALE });
try {
  await seedDemo(sandbox);
  const app = await launchApp(sandbox, desktop, { args: [`--force-device-scale-factor=${SCALE}`] });
  await app
    .resize(WIDTH, HEIGHT)
    .then(() => capture(app))
    .finally(app.quit);
} finally {
  await sandbox.dispose().finally(desktop.stop);
}
