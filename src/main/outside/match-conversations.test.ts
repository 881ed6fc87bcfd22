import fc from 'fast-check';
import { expect, test } from 'vitest';
import { matchConversations } from './match-conversations.ts';

const agent = (fields = {}) => ({ cwd: '/app', startedAt: 10, ...fields });
const written = (id, fields = {}) => ({ id, cwd: '/app', startedAt: 0, updatedAt: 20, ...fields });
const match = (agents, conversations, ofSessions = []) =>
  matchConversations(agents, conversations, new Set(ofSessions));

test("an agent is in the only conversation of its folder and its time that is nobody else's", () => {
  const others = [
    written('old', { updatedAt: 5 }),
    written('far', { cwd: '/api' }),
    written('b'),
    written('c'),
  ];
  expect(match([agent(), agent({ known: 'b' })], [written('a'), ...others], ['c'])).toEqual([
    { id: 'a' },
    { id: 'b' },
  ]);
});

test('two conversations for one agent, or two agents for one conversation, are left to the user', () => {
  expect(match([agent()], [written('a'), written('b')])).toEqual([{ possible: ['a', 'b'] }]);
  expect(match([agent(), agent()], [written('a')])).toEqual([{ possible: ['a'] }, { possible: ['a'] }]);
});

test("the conversation in an agent's arguments counts until it may have begun another", () => {
  expect(match([agent({ opened: 'a' })], [written('a')])).toEqual([{ id: 'a' }]);
  expect(match([agent({ opened: 'a' })], [written('b')])).toEqual([{ possible: ['a', 'b'] }]);
});

test('no conversation is inferred for two agents', () => {
  const place = fc.record({
    cwd: fc.constantFrom('/app', '/api'),
    startedAt: fc.nat(9),
    updatedAt: fc.nat(9),
  });
  const property = fc.property(fc.array(place), fc.array(place), (agents, places) => {
    const conversations = places.map((fields, index) => written(`c${index}`, fields));
    const ids = match(agents, conversations).flatMap(({ id }) => id ?? []);
    expect(new Set(ids).size).toBe(ids.length);
  });
  fc.assert(property, { seed: 7 });
});
