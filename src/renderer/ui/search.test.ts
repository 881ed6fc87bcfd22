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
