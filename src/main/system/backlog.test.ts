import { DatabaseSync } from 'node:sqlite';
import { expect, onTestFinished, test } from 'vitest';
import { Backlog } from './backlog.ts';
import { transaction } from './sqlite.ts';

test("what waits for the disk is not lost with another's transaction", () => {
  const database = new DatabaseSync(':memory:');
  database.exec('CREATE TABLE notes (text)');
  const backlog = new Backlog(database, (error) => expect.unreachable(String(error)));
  onTestFinished(() => backlog.close());
  const note = (text) => backlog.add(() => database.prepare('INSERT INTO notes VALUES (?)').run(text));
  database.exec('PRAGMA query_only = ON');
  note('first');
  database.exec('PRAGMA query_only = OFF');
  expect(() =>
    transaction(database, () => {
      note('second');
      throw new Error('The commit failed');
    }),
  ).toThrow('The commit failed');
  expect(backlog.flush()).toBe(true);
  expect(database.prepare('SELECT text FROM notes').all()).toEqual([{ text: 'first' }, { text: 'second' }]);
});
