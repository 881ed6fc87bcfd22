import { expect, test, vi } from 'vitest';
import { menuTemplate } from './menu-template.ts';

const entries = [
  { id: 'session.new', label: 'New & improved', menu: 'File', accelerator: 'Ctrl+Shift+N' },
  { id: 'pane.zoom', label: 'Zoom', menu: 'View' },
];

test('on Linux the menu takes no key for itself', () => {
  const menus = menuTemplate(entries, 'linux', () => {});
  expect(menus.map((menu) => menu.label)).toEqual(['File', 'Edit', 'View', 'Session', 'Window', 'Help']);
  expect(
    menus.flatMap((menu) => menu.submenu).filter((item) => !item.type && item.registerAccelerator !== false),
  ).toEqual([]);
});

test('an item runs its command', () => {
  const run = vi.fn<(id: string) => void>();
  const [item] = menuTemplate(entries, 'linux', run)[0].submenu;
  item.click();
  expect(item.label).toBe('New && improved');
  expect(run).toHaveBeenCalledWith('session.new');
});

test('macOS has the app and Edit menus, without which Cmd+Q and Cmd+V do nothing', () => {
  expect(menuTemplate([], 'darwin', () => {}).map((menu) => menu.role ?? menu.label)).toEqual([
    'appMenu',
    'File',
    'editMenu',
    'View',
    'Session',
    'window',
    'help',
  ]);
});

test('on macOS, Settings is in the app menu and nowhere else', () => {
  const menus = menuTemplate([{ id: 'app.settings', label: 'Settings', menu: 'File' }], 'darwin', () => {});
  const holders = menus.filter(({ submenu }) => submenu?.some(({ label }) => label === 'Settings'));
  expect(holders.map(({ role }) => role)).toEqual(['appMenu']);
});
