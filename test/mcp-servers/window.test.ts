import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { axeViolations } from '../rig/axe.ts';
import { standInConfig } from '../rig/stand-in.ts';
import { sharedDesktop } from '../rig/test-desktop.ts';
import { sharedSandbox } from '../rig/test-sandbox.ts';
import { sharedWindow } from '../window/driver.ts';
import { DEMO, SECRET, SECRET_MARK } from './demo.ts';

const desktop = await sharedDesktop();
const sandbox = sharedSandbox({ config: `default_tool = "stand-in"\n${standInConfig()}` });
const path = sandbox.project('app');
beforeAll(async () => {
  writeFileSync(
    join(sandbox.home, '.claude.json'),
    JSON.stringify({ mcpServers: { one: { command: 'absent' }, two: { command: 'two' } } }),
  );
  await sandbox.call('session.add', { path, title: 'api', start: true });
});
const ui = sharedWindow(sandbox, desktop);

const dialog = () => ui.page.getByRole('dialog');
const server = (name: string) => ui.page.getByRole('group', { name, exact: true });
const fill = (label: string, text: string) => dialog().getByLabel(label, { exact: true }).fill(text);
const names = async () => (await sandbox.call('mcp.list', {})).map(({ name }) => name);

async function confirm(button: string) {
  await dialog().getByRole('button', { name: button, exact: true }).click();
  await dialog().waitFor({ state: 'detached' });
}

test('servers are added, tested, edited, pooled, imported and removed in Settings', async () => {
  await ui.choose(ui.row('api'), 'MCP servers…');
  await confirm('Manage servers');
  await ui.page.getByText('No servers yet').waitFor();
  await ui.button('Add server').click();
  await fill('Name', 'demo');
  await fill('Command', `node ${DEMO}`);
  await fill('Variables', 'DEMO_TOKEN');
  await ui.button('Add').click();
  await dialog().getByRole('alert').getByText('Line 1 of Variables').waitFor();
  expect(await axeViolations(ui.app, '[role=dialog]')).toEqual([]);
  await fill('Variables', `DEMO_TOKEN=${SECRET}`);
  await confirm('Add');

  await ui.button('Edit demo').click();
  expect(await dialog().getByLabel('Variables').inputValue()).toBe('DEMO_TOKEN=(hidden)');
  await fill('Description', 'For trying out');
  await confirm('Save');
  await server('demo').getByText('For trying out').waitFor();
  expect(readFileSync(sandbox.paths.config, 'utf8')).toContain(SECRET_MARK);
  await server('demo').getByRole('button', { name: 'Test' }).click();
  await ui.page.getByRole('list', { name: 'Tools of demo' }).getByText('ping').waitFor();
  await server('demo').getByRole('switch', { name: 'Pool' }).click();
  await server('demo').getByRole('switch', { checked: true }).waitFor();

  await ui.button('Import…').click();
  await dialog().getByRole('checkbox', { name: /^two/ }).uncheck();
  expect(await axeViolations(ui.app, '[role=dialog]')).toEqual([]);
  await confirm('Import');
  await server('one').getByRole('button', { name: 'Test' }).click();
  await server('one').getByRole('alert').getByText('"absent" was not found').waitFor();
  expect(await axeViolations(ui.app, '[role=tabpanel]')).toEqual([]);
  expect(await ui.page.content()).not.toContain(SECRET_MARK);
  await ui.button('Remove one').click();
  await confirm('Remove');
  await expect.poll(names).toEqual(['demo']);
});

test('a session’s dialog attaches a server, restarts the session and detaches it', async () => {
  const { terminalId } = await sandbox.call('session.get', { session: 'api' });
  await ui.choose(ui.row('api'), 'MCP servers…');
  await dialog().getByRole('switch', { name: 'demo' }).click();
  await dialog().getByText('Applies after a restart').waitFor();
  expect(readFileSync(join(path, '.mcp.json'), 'utf8')).toContain('"demo"');
  expect(await axeViolations(ui.app, '[role=dialog]')).toEqual([]);
  await dialog().getByRole('button', { name: 'Restart' }).click();
  await expect
    .poll(async () => (await sandbox.call('mcp.attached', { session: 'api' })).needsRestart)
    .toBe(false);
  expect((await sandbox.call('session.get', { session: 'api' })).terminalId).not.toBe(terminalId);
  await dialog().getByRole('switch', { name: 'demo', checked: true }).click();
  await expect.poll(() => existsSync(join(path, '.mcp.json'))).toBe(false);
  await confirm('Done');
});

test('a new session gets the servers that are chosen in its form', async () => {
  await ui.page.getByRole('button', { name: 'New session' }).first().click();
  await fill('Title', 'with-demo');
  await server('MCP servers').getByRole('button', { name: 'demo' }).click();
  await confirm('Start session');
  expect((await sandbox.call('mcp.attached', { session: 'with-demo' })).attachments).toEqual([
    { name: 'demo', scope: 'local', isOwn: true },
  ]);
});
