import { diffArrays } from 'diff';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { buildRows, isLine, keyOf } from './diff-rows.ts';

function editsOf(before: number[], after: number[]) {
  const edits = [];
  let [oldStart, newStart] = [0, 0];
  for (const { added, removed, count } of diffArrays(before, after)) {
    const [oldCount, newCount] = [added ? 0 : count, removed ? 0 : count];
    if (added || removed) edits.push({ oldStart, oldCount, newStart, newCount });
    [oldStart, newStart] = [oldStart + oldCount, newStart + newCount];
  }
  return edits;
}

test('rows account for every line of both sides, in order, and show every comment once', () => {
  const fates = fc.array(
    fc.oneof({ weight: 12, arbitrary: fc.constant('keep') }, fc.constantFrom('drop', 'add')),
    { size: 'large', maxLength: 80 },
  );
  const property = fc.property(fates, fc.boolean(), fc.integer({ min: 1, max: 90 }), (lines, split, line) => {
    const without = (fate) => lines.flatMap((own, index) => (own === fate ? [] : index));
    const sides = { old: without('add'), new: without('drop') };
    const comments = [{ id: 'c', path: '', side: 'new', line, endLine: line, quote: '', text: '' } as const];
    const edits = editsOf(sides.old, sides.new);
    const rows = buildRows({ oldCount: sides.old.length, edits, comments, split, unfolded: [] });

    for (const side of ['old', 'new'] as const) {
      let count = 0;
      const misplaced = rows.filter((row) => {
        if (row.kind === 'gap') count += row.count;
        return isLine(row) && row[side] && row[side] !== ++count;
      });
      expect(misplaced).toEqual([]);
      expect(count).toBe(sides[side].length);
    }
    for (const row of rows.filter(isLine).filter(({ kind }) => kind === 'same'))
      expect(sides.old[row.old! - 1]).toBe(sides.new[row.new! - 1]);
    expect(new Set(rows.map(keyOf)).size).toBe(rows.length);
    const at = rows.findIndex(({ kind }) => kind === 'comment');
    expect(at).toBe(rows.findIndex((row) => isLine(row) && row.new === line) + 1);
  });
  fc.assert(property, { seed: 5 });
});
