import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { iconFile } from './icon-file.ts';
import { trayContent } from './tray-content.ts';

const session = (title, state, more = {}) => ({ id: title, title, state, since: 0, ...more });
const many = (count, state) => Array.from({ length: count }, (_, n) => session(`s${n}`, state));

test('sessions that need nothing leave the tray plain', () => {
  const sessions = ['starting', 'working', 'idle', 'failed', 'stopped'].map((state) => session(state, state));
  expect(trayContent(sessions)).toEqual({
    count: 0,
    icon: 'tray',
    headline: 'No session needs you',
    items: [],
  });
});

test('questions come first, then the longest waiting, each with what it asks or said', () => {
  const { icon, items } = trayContent([
    session('docs', 'finished', { since: 2, preview: 'Which\nversion?' }),
    session('api', 'finished', { since: 1, completion: { status: 'ok', summary: 'Added login' } }),
    session('ci', 'finished', { since: 3, completion: { status: 'fail', summary: '' } }),
    session('web', 'blocked', { since: 4, question: { summary: 'Run npm test' } }),
  ]);
  expect(icon).toBe('tray-blocked-4');
  expect(items.map((item) => item.label)).toEqual([
    '◆ web: Run npm test',
    '✓ api: Added login',
    '● docs: Which version?',
    '✗ ci',
  ]);
});

test('a long list is cut, and still counted in full', () => {
  const { count, items } = trayContent(many(50, 'finished'));
  expect([count, items.length]).toEqual([50, 15]);
});

test.for(['blocked', 'finished'])('every count of %s sessions has an icon', (state) => {
  const icons = Array.from({ length: 12 }, (_, count) => trayContent(many(count, state)).icon);
  expect(icons.filter((icon) => !existsSync(iconFile(icon)))).toEqual([]);
});
