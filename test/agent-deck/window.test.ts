import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { axeViolations } from '../rig/axe.ts';
import { sharedDesktop } from '../rig/test-desktop.ts';
import { sharedSandbox } from '../rig/test-sandbox.ts';
import { SHARED_ID } from '../sharing/share-file.ts';
import { sharedWindow } from '../window/driver.ts';
import { deckDatabase, withOwnTmux, write, writeClaudeTranscript } from './deck.ts';

const desktop = await sharedDesktop();
const sandbox = withOwnTmux(sharedSandbox());
const app = sandbox.project('app');
const deck = deckDatabase(join(sandbox.home, '.agent-deck'), 'default');
deck.session('api', app, { group_path: 'backend' }, { claude_session_id: SHARED_ID });
deck.session('remote', app, {}, { ssh_host: 'box.invalid' });
deck.database.close();
write(join(sandbox.home, '.agent-deck', 'config.toml'), '[mcps.docs]\ncommand = "docs-server"\n');
writeClaudeTranscript(join(sandbox.home, '.claude'), app, SHARED_ID, [
  'Use <b>DB_PASSWORD=Tr0ub4dor</b>',
  'Noted',
]);
const ui = sharedWindow(sandbox, desktop);

const dialog = () => ui.page.getByRole('dialog');
const click = (name: string) => dialog().getByRole('button', { name, exact: true }).click();
const file = join(sandbox.home, 'api.json');

async function run(command: string) {
  await ui.page.keyboard.press('Control+Shift+P');
  await dialog().getByRole('combobox').fill(command);
  await dialog().getByRole('option', { name: command }).click();
}

test('the first run offers the import from agent-deck, which shows a preview and then its sessions', async () => {
  await ui.button('Preview import…').waitFor();
  expect(await axeViolations(ui.app)).toEqual([]);
  await ui.button('Preview import…').click();
  await dialog().getByText('This adds 1 group, 1 session and 1 setting from ~/.agent-deck.').waitFor();
  await dialog().getByText('Sessions on another host').waitFor();
  await dialog().getByText('Profile default').click();
  await dialog().getByRole('listitem').filter({ hasText: 'backend' }).waitFor();
  expect(await axeViolations(ui.app)).toEqual([]);
  expect(await sandbox.call('session.list', {})).toEqual([]);

  await click('Import');
  await expect.poll(ui.outline).toEqual(['backend', '-api']);
  await run('Import from agent-deck…');
  await dialog().getByText('There is nothing new').waitFor();
  await ui.page.keyboard.press('Escape');
});

test('an export shows what it masks before it is saved', async () => {
  await ui.app.electron.evaluate(({ dialog: native }, path) => {
    native.showSaveDialog = async () => ({ canceled: false, filePath: path });
    native.showOpenDialog = async () => ({ canceled: false, filePaths: [path] });
  }, file);
  await ui.choose(ui.row('api'), 'Export…');
  await expect
    .poll(() => dialog().getByRole('region', { name: 'Masked' }).getByRole('listitem').allTextContents())
    .toEqual(['password or token1', expect.stringMatching(/^home path/)]);
  expect(await axeViolations(ui.app)).toEqual([]);
  await click('Save…');
  await ui.page.getByText('Exported to ~/api.json').waitFor();
  expect(readFileSync(file, 'utf8')).toContain('DB_PASSWORD=[REDACTED]');
});

test('a share file is shown as text, and becomes a session in the project of the same name', async () => {
  await run('Import a shared conversation…');
  await dialog().getByText('Use <b>DB_PASSWORD=[REDACTED]').waitFor();
  expect(await dialog().getByLabel('Your copy of the project').inputValue()).toBe('~/app');
  expect(await axeViolations(ui.app)).toEqual([]);
  await click('Import');
  await dialog().getByRole('alert').getByText('Claude Code is not installed').waitFor();
  await dialog().getByLabel('Start it now').uncheck();
  await click('Import');
  await ui.pane('Imported: api').waitFor();
});
