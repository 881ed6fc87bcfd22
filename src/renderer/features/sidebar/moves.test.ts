import { expect, test } from 'vitest';
import { planDrop, planStep } from './moves.ts';
import { buildRows } from './rows.ts';

const outline = {
  groups: ['my-sessions', 'api', 'api/auth', 'api-docs', 'web'].map((path) => ({ path, collapsed: false })),
  placements: [
    { id: 'a', group: 'api', archived: false },
    { id: 'old', group: 'api', archived: true },
    { id: 'b', group: 'api', archived: false },
    { id: 'c', group: 'api/auth', archived: false },
  ],
  archiveOpen: true,
};
const names = (rows) => rows.map((row) => row.id ?? row.path ?? row.kind);
const row = (name) => buildRows(outline).find((other) => (other.id ?? other.path) === name);
const dropSession = (id, on, height) => planDrop(outline, { kind: 'session', id }, row(on), height)?.sessions;
const dropGroup = (path, on, height) => planDrop(outline, { kind: 'group', path }, row(on), height)?.group;

test('a collapsed group hides what is in it, and nothing with a like name', () => {
  const groups = outline.groups.map(({ path }) => ({ path, collapsed: path === 'api' }));
  expect(names(buildRows(outline)).join(' ')).toBe('api a b api/auth c api-docs web archive old');
  expect(names(buildRows({ ...outline, groups, archiveOpen: false })).join(' ')).toBe(
    'api api-docs web archive',
  );
});

test('a session lands in a group, or beside another session', () => {
  expect(dropSession('a', 'web', 0.1)).toEqual({ sessions: ['a'], group: 'web' });
  expect(dropSession('c', 'a', 0.2)).toEqual({ sessions: ['c'], group: 'api', before: 'a' });
  expect(dropSession('c', 'a', 0.8)).toEqual({ sessions: ['c'], group: 'api', before: 'b' });
  expect(dropSession('b', 'a', 0.8)).toEqual({ sessions: ['b'], group: 'api' });
  expect([dropSession('a', 'a', 0.5), dropSession('a', 'old', 0.5)]).toEqual([undefined, undefined]);
});

test('a group lands beside another at its edges, and in it in the middle', () => {
  expect(dropGroup('web', 'api', 0.1)).toEqual({ group: 'web', parent: '', position: 1 });
  expect(dropGroup('api', 'web', 0.9)).toEqual({ group: 'api', parent: '', position: 3 });
  expect(dropGroup('web', 'api', 0.9)).toEqual({ group: 'web', parent: 'api' });
  expect(dropGroup('api/auth', 'below the last row', 0)).toEqual({ group: 'api/auth', parent: '' });
});

test('a group never lands in itself, and the default group stays at the top level', () => {
  const refused = [
    dropGroup('api', 'api/auth', 0.5),
    dropGroup('api', 'api/auth', 0.1),
    dropGroup('api', 'a', 0.5),
    dropGroup('my-sessions', 'web', 0.5),
  ];
  expect(refused.filter(Boolean)).toEqual([]);
});

test('a step by keyboard stays among siblings', () => {
  expect(planStep(outline, row('b'), -1).sessions).toEqual({ sessions: ['b'], group: 'api', before: 'a' });
  expect(planStep(outline, row('api'), 1).group).toEqual({ group: 'api', parent: '', position: 2 });
  expect([planStep(outline, row('b'), 1), planStep(outline, row('api/auth'), -1)]).toEqual([
    undefined,
    undefined,
  ]);
});

test('a step by keyboard passes over the default group while that is hidden', () => {
  const groups = ['api', 'my-sessions', 'web'].map((path) => ({ path, collapsed: false }));
  expect(planStep({ ...outline, groups }, row('api'), 1).group).toEqual({
    group: 'api',
    parent: '',
    position: 2,
  });
});

test('a selection lands together, and steps over its next neighbour', () => {
  const placements = ['a', 'b', 'c', 'd'].map((id) => ({ id, group: 'api', archived: false }));
  const lists = { ...outline, placements };
  const dragged = { kind: 'session', id: 'c', ids: ['b', 'c'] };
  expect(planDrop(lists, dragged, row('a'), 0.8).sessions).toEqual({
    sessions: ['b', 'c'],
    group: 'api',
    before: 'd',
  });
  expect(planDrop(lists, dragged, row('b'), 0.8)).toBeUndefined();
  expect(planStep(lists, row('a'), 1, ['a', 'b']).sessions).toEqual({
    sessions: ['a', 'b'],
    group: 'api',
    before: 'd',
  });
});

test('pinned sessions stand at the ends of their group, and no step passes them', () => {
  const pins = { a: 'bottom', b: undefined, c: 'top' };
  const placements = Object.entries(pins).map(([id, pin]) => ({ id, pin, group: 'api', archived: false }));
  const lists = { ...outline, placements };
  expect(names(buildRows(lists)).slice(1, 4)).toEqual(['c', 'b', 'a']);
  expect([planStep(lists, row('b'), 1), planStep(lists, row('b'), -1)]).toEqual([undefined, undefined]);
});
