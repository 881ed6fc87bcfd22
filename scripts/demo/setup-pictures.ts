import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type App, type Desktop, launchApp } from '../../test/rig/desktop.ts';
import { createSandbox } from '../../test/rig/sandbox.ts';

const CONFIG = `[presets."Bug fix"]
tool = "claude"
model = "opus"
path = "~/code/api"
worktree = true
task = "Write a failing test for this bug first, then fix it:"

[presets."Second opinion"]
tool = "codex"
task = "Review the last commit."
`;

/** The first run and Settings, on a home of their own with two agents' names on its PATH. */
export async function captureSetup(
  desktop: Desktop,
  scale: number,
  save: (page: App['page'], name: string) => Promise<void>,
): Promise<void> {
  const sandbox = createSandbox({ config: CONFIG });
  const bin = join(sandbox.home, '.local', 'bin');
  mkdirSync(bin, { recursive: true });
  for (const name of ['claude', 'codex']) writeFileSync(join(bin, name), '#!/bin/sh\n', { mode: 0o755 });
  const options = {
    args: [`--force-device-scale-factor=${scale}`],
    env: { PATH: `${bin}:${sandbox.env.PATH}` },
  };

  async function capture({ page, resize }: App): Promise<void> {
    await resize(1100, 720);
    await page.getByText('2 agents are ready').waitFor();
    await save(page, 'first-run');
    await page.keyboard.press('Control+Shift+,');
    await page.getByRole('tab', { name: 'Presets' }).click();
    await page.getByRole('button', { name: /^Bug fix/ }).click();
    await page.getByLabel('Model', { exact: true }).waitFor();
    await page.mouse.move(0, 0);
    await save(page, 'settings');
  }

  try {
    const app = await launchApp(sandbox, desktop, options);
    await capture(app).finally(app.quit);
  } finally {
    await sandbox.dispose();
  }
}
