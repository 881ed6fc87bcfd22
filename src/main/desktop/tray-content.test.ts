import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { permissionQuestion } from '../agents/tool-summary.ts';
import { iconFile } from './icon-file.ts';
import { trayAnswers } from './tray-answers.ts';
import { trayContent } from './tray-content.ts';

const session = (title, kind, item = {}, more = {}) => ({
  id: title,
  item: kind && { id: title, sessionId: title, title, kind, summary: '', at: 0, ...item },
  ...more,
});
const many = (count, kind) => Array.from({ length: count }, (_, n) => session(`s${n}`, kind));

test('sessions that need nothing, or are set aside, leave the tray plain', () => {
  const sessions = [
    session('idle'),
    session('a', 'permission', { isMuted: true }),
    session('b', 'failure', { snoozedUntil: 1 }),
  ];
  expect(trayContent({ sessions })).toMatchObject({
    badge: 0,
    icon: 'tray',
    headline: 'No session needs you',
    items: [],
  });
});

test('the most urgent come first, then the longest waiting, each with what it asks or said', () => {
  const sessions = [
    session('docs', 'finished', { at: 2, summary: 'Which\nversion?' }),
    session('api', 'finished', { at: 1, summary: 'Added login' }, { completion: { status: 'ok' } }),
    session('ci', 'finished', { at: 3 }, { completion: { status: 'fail' } }),
    session('db', 'failure', { at: 5, summary: 'Exited with code 1' }),
    session('web', 'permission', { at: 6, summary: 'Run npm test' }),
  ];
  const { icon, items } = trayContent({ sessions });
  expect(icon).toBe('tray-blocked-5');
  expect(items.map((item) => item.label)).toEqual([
    '◆ web: Run npm test',
    '▲ db: Exited with code 1',
    '✓ api: Added login',
    '● docs: Which version?',
    '✗ ci',
  ]);
  expect(trayContent({ sessions, doNotDisturb: {} })).toMatchObject({ badge: 0, icon: 'tray', items });
});

test('a long list is cut, and still counted in full', () => {
  const { count, items } = trayContent({ sessions: many(50, 'finished') });
  expect([count, items.length]).toEqual([50, 15]);
});

test.for(['permission', 'finished'])('every count of %s items has an icon', (kind) => {
  const icons = Array.from({ length: 12 }, (_, count) => trayContent({ sessions: many(count, kind) }).icon);
  expect(icons.filter((icon) => !existsSync(iconFile(icon)))).toEqual([]);
});

const labelsFor = (question) => trayAnswers(question)?.choices.map(({ label }) => label);
const choice = {
  kind: 'question',
  summary: 'Which?',
  detail: 'Which?',
  options: ['A', 'B', 'Other'],
  freeform: 3,
};

test('a short command or question can be answered from the menu', () => {
  expect(labelsFor(permissionQuestion('Bash', { command: 'npm test', description: 'Test' }))).toEqual([
    'Approve',
    'Deny',
  ]);
  expect(labelsFor({ ...choice, descriptions: { B: 'Slower' } })).toEqual(['A', 'B: Slower']);
});

test.for([
  ['a long command', permissionQuestion('Bash', { command: `echo ${'a'.repeat(70)}` })],
  ['two lines', permissionQuestion('Bash', { command: 'ls\nrm x' })],
  ['a character that draws nothing', permissionQuestion('Bash', { command: 'ls \u202ex' })],
  ['another argument', permissionQuestion('mcp__ssh__run', { command: 'ls', host: 'production' })],
  ['an edit', permissionQuestion('Edit', { file_path: 'a.ts' }, [{ kind: 'delete', path: 'a.ts' }])],
  ['a part of a request', { ...permissionQuestion('Bash', { command: 'ls' }), isPartial: true }],
  ['a long option', { ...choice, descriptions: { A: 'word '.repeat(20) } }],
  ['a start-up dialog', { ...choice, kind: 'startup' }],
])('the menu cannot show %s, and so offers no answer', ([, question]) => {
  expect(trayAnswers(question)).toBeUndefined();
});
