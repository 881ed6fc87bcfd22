import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MusterError } from '../../shared/errors.ts';
import { DEFAULT_GROUP, groupName, isWithinGroup, joinGroup, parentGroup } from '../../shared/group.ts';
import { deleteGroup, relocateGroup, renameGroup, withGroup } from './groups.ts';
import { emptyRegistry } from './records.ts';

const name = fc.constantFrom('a', 'ab', 'b', 'root');
const edit = fc.record({
  verb: fc.constantFrom('add', 'rename', 'move', 'delete'),
  target: fc.nat(),
  other: fc.nat(),
  name,
  position: fc.nat(3),
});

function applyEdit(tree, { verb, target, other, name, position }) {
  const pick = (index) => tree.groups[index % (tree.groups.length + 1)]?.path ?? '';
  const path = pick(target) || DEFAULT_GROUP;
  if (verb === 'rename') return renameGroup(tree, path, name);
  if (verb === 'move') return relocateGroup(tree, path, joinGroup(pick(other), groupName(path)), position);
  if (verb === 'delete') return deleteGroup(tree, path);
  const group = joinGroup(pick(target), name.replace('root', 'c'));
  return { groups: withGroup(tree.groups, group), sessions: [...tree.sessions, { group }] };
}

test('no sequence of edits loses a session or breaks the tree', () => {
  const property = fc.property(fc.array(edit, { maxLength: 30 }), (edits) => {
    let tree = emptyRegistry();
    for (const next of edits) {
      try {
        tree = applyEdit(tree, next);
      } catch (error) {
        if (!(error instanceof MusterError)) throw error;
      }
    }
    const paths = tree.groups.map(({ path }) => path);
    expect(paths).toContain(DEFAULT_GROUP);
    expect(new Set(paths).size).toBe(paths.length);
    expect(tree.sessions).toHaveLength(edits.filter(({ verb }) => verb === 'add').length);
    expect(tree.sessions.filter(({ group }) => !paths.includes(group))).toEqual([]);
    // Each nested group directly follows its parent, or something within its parent.
    expect(
      paths.filter(
        (path, index) => parentGroup(path) && !isWithinGroup(paths[index - 1] ?? '', parentGroup(path)),
      ),
    ).toEqual([]);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
