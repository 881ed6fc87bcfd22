import { expect, test } from 'vitest';
import { termsOf } from '../../shared/search-text.ts';
import { openIndex } from './database.ts';
import { BLOCK_PAGES, JointBlocks } from './joint-blocks.ts';
import { FILTER_BYTES, jointBits } from './joints.ts';
import { pack } from './pages.ts';

test('a phrase leads to its pages as their filters join blocks, change and leave them', () => {
  const database = openIndex(':memory:');
  const joints = new JointBlocks(database);
  const count = (table) => database.prepare(`SELECT count(*) AS n FROM ${table}`).get()!.n;
  const found = (phrase) =>
    [...joints.pagesWith(jointBits(termsOf(`"${phrase}"`)[0]!))].sort((a, b) => a - b);
  function remove(key) {
    database.prepare('DELETE FROM pages WHERE key = ?').run(key);
    joints.remove(key);
  }
  function save(key, text) {
    const messages = [{ kind: 'user' as const, text }];
    remove(key);
    database.prepare('INSERT INTO pages VALUES (?, 0, ?)').run(key, pack(messages));
    joints.add(key, messages);
  }
  const keys = Array.from({ length: 2 * BLOCK_PAGES + 10 }, (_, index) => 2 ** 40 + index * 2);
  const marked = keys.filter((_, index) => index % 100 === 1);
  for (const key of keys) save(key, marked.includes(key) ? 'the quick brown fox' : 'brown fox, the quick');
  expect(found('quick brown')).toEqual(marked);

  joints.arrange();
  expect([count('blocks'), count('joints')]).toEqual([2, 10]);
  expect(found('quick brown')).toEqual(marked);
  expect(found('brown fox')).toEqual(keys);
  expect(found('=>')).toEqual(keys);
  expect(found('lazy dog')).toEqual([]);

  save(keys[0], 'a lazy dog');
  expect(found('lazy dog')).toEqual([keys[0]]);

  const gone = keys.slice(1, BLOCK_PAGES * 0.6);
  gone.forEach(remove);
  joints.arrange();
  expect([count('blocks'), count('slices'), count('pages_in_blocks')]).toEqual([
    1,
    FILTER_BYTES,
    BLOCK_PAGES,
  ]);
  expect(found('quick brown')).toEqual(marked.filter((key) => !gone.includes(key)));
  expect(found('lazy dog')).toEqual([keys[0]]);
});

test('the filters of version 0.1.0 hide no page, and are replaced', () => {
  const database = openIndex(':memory:');
  const joints = new JointBlocks(database);
  for (const [key, text] of [
    [2, 'quick \n brown'],
    [4, 'quick.brown'],
    [6, 'lazy dog'],
  ]) {
    database.prepare('INSERT INTO pages VALUES (?, 0, ?)').run(key, pack([{ kind: 'user', text }]));
    database.prepare('INSERT INTO joints VALUES (?, zeroblob(2000))').run(key);
  }
  const found = () => [...joints.pagesWith(jointBits(termsOf('"quick brown"')[0]!))];
  expect(found()).toEqual([2, 4, 6]);
  joints.renew();
  expect(found()).toEqual([2]);
});
