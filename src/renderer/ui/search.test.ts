import { expect, test } from 'vitest';
import { search } from './search.ts';

const items = [
  { name: 'login', keywords: 'backend/api' },
  { name: 'Old API' },
  { name: 'api tests' },
  { name: 'API' },
  { name: 'c++ (wip)' },
];
const found = (query) => search(items, query).map(({ name }) => name);

test('the closest names come first, and matches by keyword last', () => {
  expect(found('api')).toEqual(['API', 'api tests', 'Old API', 'login']);
});

test('words match in any order, as plain text', () => {
  expect(found(' backend  log')).toEqual(['login']);
  expect(found('(wip c++')).toEqual(['c++ (wip)']);
  expect(search(items, '')).toEqual(items);
});

test.each([
  ['the start of a word, before the middle of one', 'port', ['Fix portMap', 'Export data']],
  ['initials', 'sr', ['Split right']],
  ['the starts of several words', 'splri', ['Split right']],
  ['no accent where the name has one', 'cafe', ['Café menu']],
  ['text without spaces', '登录', ['修复登录页面']],
  ['a word with a letter left out', 'exprt', ['Export data']],
  ['nothing for letters that are far apart', 'ea', []],
])('a query finds %s', (_case, query, expected) => {
  const names = ['Export data', 'Fix portMap', 'Split right', 'Café menu', '修复登录页面'];
  const matches = search(
    names.map((name) => ({ name })),
    query,
  );
  expect(matches.map(({ name }) => name)).toEqual(expected);
});
