// Makes the pictures in docs/images from the demo, on a virtual desktop.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { type App, launchApp, startDesktop } from '../test/rig/desktop.ts';
import { createSandbox } from '../test/rig/sandbox.ts';
import { seedConversations } from './demo/conversations.ts';
import { withRealEdit } from './demo/real-edit.ts';
import { seedDemo } from './demo/seed.ts';
import { seedUsage } from './demo/usage.ts';
import { captureSetup } from './demo/setup-pictures.ts';

const IMAGES = join(import.meta.dirname, '..', 'docs', 'images');
const [WIDTH, HEIGHT, SCALE] = [1340, 740, 2];

async function showReview(page: App['page']): Promise<void> {
  await page.keyboard.press('Control+Shift+Enter');
  await page.keyboard.press('Control+Shift+E');
  await page.getByRole('option', { name: 'src/auth/token.ts' }).click();
  await page.locator('code', { hasText: 'const CLOCK_SKEW_MS' }).click();
  await page.keyboard.press('c');
  await page.getByLabel(/^Comment on token/).fill('Read this from the config: staging needs more.');
  await page.keyboard.press('Enter');
  await page.getByRole('button', { name: 'Send 1 comment' }).waitFor();
  await page.locator('.diff [style*=keyword]').first().waitFor();
  await page.mouse.move(0, 0);
}

async function savePicture(page: App['page'], name: string, selector = 'body'): Promise<void> {
  const path = join(IMAGES, `${name}.png`);
  await page.locator(selector).screenshot({ path });
  // A palette makes the file a third of the size.
  execFileSync('mogrify', ['-strip', '+dither', '-colors', '255', '-format', 'png', path]);
  console.log(path);
}

async function capture({ page }: App): Promise<void> {
  const save = (name: string, selector?: string): Promise<void> => savePicture(page, name, selector);

  for (const colorScheme of ['light', 'dark'] as const) {
    await page.emulateMedia({ colorScheme });
    await page.locator('.xterm-rows', { hasText: 'stand-in' }).nth(2).waitFor();
    await save(`window-${colorScheme}`);
  }
  await page.keyboard.press('Control+Alt+O');
  await page.locator('[data-lines]', { hasText: 'CREATE INDEX' }).waitFor();
  await save('overview');
  await page.keyboard.press('Control+Alt+A');
  await page.getByRole('list', { name: 'Timeline' }).waitFor();
  await save('automation');
  await page.keyboard.press('Control+Alt+U');
  await page.locator('[data-bar]').first().waitFor({ state: 'attached' });
  await page.getByText('Still reading').waitFor({ state: 'detached' });
  await save('usage');
  await page.keyboard.press('Escape');
  await page.keyboard.press('Control+Shift+H');
  await page.getByLabel('Search all conversations').fill('refresh token');
  await page.locator('[data-answers="refresh token"] [role=option]').nth(5).waitFor();
  await save('history');
  await page.keyboard.press('Enter');
  await page.getByText('Match 3 of 3').waitFor();
  await save('conversation');
  for (let times = 0; times < 2; times++) await page.keyboard.press('Escape');
  await withRealEdit(sandbox, async (title) => {
    await page.keyboard.press('Control+Shift+I');
    await page.getByRole('option', { name: title }).click();
    await page.locator('[data-settled=true] .diff [style*=keyword]').first().waitFor();
    await save('inbox');
    await page.keyboard.press('Escape');
  });
  await showReview(page);
  await save('changes');
  await page.getByRole('button', { name: 'Close changes' }).click();
  await page.getByRole('button', { name: 'New session', exact: true }).click();
  await page.getByLabel('Task').fill('Add a test for two renewals at once.');
  await save('new-session', '[role=dialog]');
}

const sandbox = createSandbox();
const desktop = await startDesktop({ width: (WIDTH + 100) * SCALE, height: (HEIGHT + 100) * SCALE });
try {
  await captureSetup(desktop, SCALE, savePicture);
  await seedDemo(sandbox);
  seedConversations(sandbox.home);
  seedUsage(sandbox.home);
  const app = await launchApp(sandbox, desktop, { args: [`--force-device-scale-factor=${SCALE}`] });
  await app
    .resize(WIDTH, HEIGHT)
    .then(() => capture(app))
    .finally(app.quit);
} finally {
  await sandbox.dispose().finally(desktop.stop);
}
