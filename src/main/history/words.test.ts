import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findAll, fold, termsOf } from '../../shared/search-text.ts';
import { openIndex } from './database.ts';
import { JointBlocks } from './joint-blocks.ts';
import { jointBits } from './joints.ts';
import { candidateQuery, wordsOf } from './words.ts';

const database = openIndex(':memory:');
const joints = new JointBlocks(database);

function indexOffers(text, query) {
  database.prepare('REPLACE INTO said_words (rowid, text) VALUES (1, ?)').run(wordsOf(text));
  joints.remove(1);
  joints.add(1, [{ kind: 'user', text }]);
  const match = database.prepare('SELECT rowid FROM said_words(?)');
  return termsOf(query).every((term) => {
    const words = candidateQuery(term);
    return (!words || match.get(words)) && joints.pagesWith(jointBits(term)).has(1);
  });
}

const marked = (text, query) => findAll(text, termsOf(query)).map((span) => text.slice(...span));

test.each([
  ['call getUserById(id)', 'UserBy', ['UserBy']],
  ['call getUserById(id)', 'getuserbyid(id)', ['getUserById(id)']],
  ['the refresh_token expired', 'token', ['token']],
  ['the REFRESH_TOKEN expired', 'refresh_tok', ['REFRESH_TOK']],
  ['new HTTPServer', 'server', ['Server']],
  ['def __init__', '__init__', ['__init__']],
  ['src/main/login.ts:12', 'main/login.ts', ['main/login.ts']],
  ['数据库连接失败了', '连接', ['连接']],
  ['数据库连接失败了', '库', ['库']],
  ['数据库连接失败了', '了', ['了']],
  ['修复login问题', 'login问', ['login问']],
  ['サーバーを再起動', 'サーバー', ['サーバー']],
  ['데이터베이스에서', '베이스', ['베이스']],
  ['𠮷野家', '𠮷', ['𠮷']],
  ['Café İstanbul ΟΔΟΣ', 'cafe istanbul οδος', ['Café', 'İstanbul', 'ΟΔΟΣ']],
  ['connection\n  reset', '"connection reset"', ['connection\n  reset']],
  ['a NOT b* OR (c', 'NOT b* (c', ['NOT', 'b*', '(c']],
  ['x => y', '=>', ['=>']],
  ['say "hi":1', '"hi":1', ['"hi":1']],
])('%j is found by %j', (text, query, expected) => {
  expect(marked(text, query)).toEqual(expected);
  expect(indexOffers(text, query)).toBe(true);
});

test.each([
  ['concatenate', 'cat'],
  ['连接数据', '数据连接'],
  ['reset connection', '"connection reset"'],
  ['abc', 'a.c'],
])('%j is not found by %j', (text, query) => {
  expect(marked(text, query)).toEqual([]);
});

test('whatever matches a text, the index offers that text', () => {
  const unit = fc.oneof(
    {
      weight: 12,
      arbitrary: fc.constantFrom(...'aabAB1__ .-"*éÉİßΣςяЯ日本ー𠮷😀\u0301\u00a0', 'x'.repeat(22)),
    },
    fc.string({ unit: 'binary', minLength: 1, maxLength: 1 }),
  );
  let matched = 0;
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 14 }), fc.nat(13), fc.nat(6), (raw, from, length) => {
      const text = raw.normalize();
      const query = [...text]
        .slice(from % (text.length || 1))
        .slice(0, length + 1)
        .join('');
      expect(fold(text)).toHaveLength(text.length);
      const isOffered = indexOffers(text, query);
      if (!termsOf(query).every((term) => findAll(text, [term]).length > 0)) return;
      matched++;
      expect(isOffered).toBe(true);
    }),
    { seed: 1, numRuns: 3000 },
  );
  expect(matched).toBeGreaterThan(1000);
});

test('a phrase passes the filter of a page that holds it, and seldom that of one with its words in another order', () => {
  const words = ['the', 'a', 'config', 'is', 'request', 'été', 'файл', 'x1', 'token'];
  const phrase = fc.array(fc.constantFrom(...words), { minLength: 2, maxLength: 6 });
  fc.assert(
    fc.property(phrase, phrase, fc.constantFrom(' ', '\n  ', '\u00a0'), (before, wanted, gap) =>
      indexOffers([...before, ...wanted, ...before].join(gap), `"${wanted.join(' ')}"`),
    ),
    { seed: 1, numRuns: 300 },
  );
  expect(indexOffers('token config request', '"request token config"')).toBe(false);
});

test('a phrase is offered with any spacing, and whatever stands around it', () => {
  const word = fc.string({ unit: fc.constantFrom(...'abcAé1я日._'), minLength: 1, maxLength: 7 });
  const spacing = fc.constantFrom(' ', '\n\t', '\u00a0', ' \u3000');
  fc.assert(
    fc.property(fc.array(word, { minLength: 2, maxLength: 4 }), spacing, word, (words, gap, around) => {
      const [text, query] = [`${around} ${words.join(gap)}${around}`, `"${words.join(' ')}"`];
      expect(marked(text, query)).not.toEqual([]);
      expect(indexOffers(text, query)).toBe(true);
    }),
    { seed: 1, numRuns: 500 },
  );
});
