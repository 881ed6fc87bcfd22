import fc from 'fast-check';
import { expect, test } from 'vitest';
import { deleteGroup, moveSession, relocateGroup } from './groups.ts';
import { undoGroupDeletion, undoGroupMove, undoMove, undoRemoval } from './undo-steps.ts';

const start = {
  groups: ['my-sessions', 'api', 'api/auth', 'web'].map((path) => ({ path, collapsed: path === 'api' })),
  sessions: [
    { id: 'a', group: 'api' },
    { id: 'x', group: 'web' },
    { id: 'b', group: 'api', parentId: 'a' },
    { id: 'y', group: 'api/auth', parentId: 'b' },
    { id: 'c', group: 'api' },
  ].map((session) => ({ ...session, title: session.id })),
};
const find = (tree, id) => tree.sessions.find((session) => session.id === id);
const change = (tree, id, changes) => ({
  ...tree,
  sessions: tree.sessions.map((session) => (session.id === id ? { ...session, ...changes } : session)),
});
const inGroup = (tree, group) => tree.sessions.filter((one) => one.group === group).map(({ id }) => id);

function move(tree, id, group, before) {
  const after = moveSession(tree, find(tree, id), group, before);
  return [after, undoMove(find(tree, id), tree, after)];
}

function remove(tree, id) {
  const sessions = tree.sessions
    .filter((session) => session.id !== id)
    .map((session) => (session.parentId === id ? { ...session, parentId: undefined } : session));
  return [{ ...tree, sessions }, undoRemoval(find(tree, id), tree)];
}

function edit(tree, [kind, first, second, third]) {
  const pick = (list, number) => list[number % list.length];
  const [session, other] = [first, third].map((number) => pick(tree.sessions, number)?.id);
  const [group, parent] = [second, third].map((number) => pick(tree.groups, number).path);
  if (kind === 'move') return session && move(tree, session, group, third % 2 ? other : undefined);
  if (kind === 'remove') return session && remove(tree, session);
  if (group === 'my-sessions') return undefined;
  if (kind === 'delete') {
    const { movedTo, ...after } = deleteGroup(tree, group);
    return [after, undoGroupDeletion(group, movedTo, tree)];
  }
  const name = group.split('/').at(-1);
  const to = `${parent}/`.startsWith(`${group}/`) ? name : `${parent}/${name}`;
  const after = relocateGroup(tree, group, to, first % 3);
  return [after, undoGroupMove(group, to, tree, after)];
}

test('any edits, undone from the last to the first, leave exactly what there was', () => {
  const number = fc.nat(20);
  const edits = fc.array(
    fc.tuple(fc.constantFrom('move', 'remove', 'delete', 'nest'), number, number, number),
  );
  fc.assert(
    fc.property(edits, (list) => {
      let tree = start;
      const steps = [];
      for (const one of list) {
        const [after, step] = edit(tree, one) ?? [tree, (same) => same];
        steps.push(step);
        tree = after;
      }
      expect(steps.reduceRight((now, step) => step(now), tree)).toEqual(start);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('an undo keeps what has happened to other sessions since', () => {
  const [moved, undo] = move(start, 'b', 'web');
  const later = {
    ...moved,
    sessions: [{ id: 'new', group: 'api' }, ...change(moved, 'b', { title: 'B' }).sessions],
  };
  expect(inGroup(undo(later), 'api')).toEqual(['new', 'a', 'b', 'c']);
  expect(find(undo(later), 'b').title).toBe('B');
});

test.each([
  ['moved on', (tree) => move(tree, 'b', 'api/auth')[0], /place of "b" has changed/],
  ['reordered', (tree) => move(tree, 'b', 'web', 'x')[0], /place of "b" has changed/],
  ['removed', (tree) => remove(tree, 'b')[0], /"b" has been removed/],
  ['left without its old group', (tree) => deleteGroup(tree, 'api'), /renamed or deleted/],
])('a move is not undone for a session that was %s since', (_case, later, cause) => {
  const [moved, undo] = move(start, 'b', 'web');
  expect(() => undo(later(moved))).toThrow(cause);
});

test('a deleted group is not brought back over a new one, nor takes a session from where it was put', () => {
  const { movedTo, ...after } = deleteGroup(start, 'web');
  const undo = undoGroupDeletion('web', movedTo, start);
  expect(() => undo({ ...after, groups: [...after.groups, { path: 'web' }] })).toThrow(/another group "web"/);
  expect(() => undo(move(after, 'x', 'api')[0])).toThrow(/"x" has been moved/);
});

test('a removed session comes back without taking a child, or a title, that is now another’s', () => {
  const [removed, undo] = remove(start, 'b');
  const back = undo(change(change(removed, 'y', { parentId: 'x' }), 'c', { title: 'b' }));
  expect(find(back, 'b')).toMatchObject({ title: 'b (restored)', parentId: 'a' });
  expect(find(back, 'y').parentId).toBe('x');
});

test('a removed session makes no circle of parents', () => {
  const [removed, undo] = remove(start, 'b');
  expect(find(undo(change(removed, 'a', { parentId: 'y' })), 'y').parentId).toBeUndefined();
});
