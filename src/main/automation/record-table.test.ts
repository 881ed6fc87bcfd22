import { DatabaseSync } from 'node:sqlite';
import { expect, test } from 'vitest';
import { transaction } from '../system/sqlite.ts';
import { Escalations } from './escalations.ts';
import { RecordTable } from './record-table.ts';

test('a commit that fails, as on a full disk, leaves records and escalations as they are on disk', () => {
  const database = new DatabaseSync(':memory:');
  database.exec(`CREATE TABLE parent (id INTEGER PRIMARY KEY);
    CREATE TABLE child (id REFERENCES parent DEFERRABLE INITIALLY DEFERRED)`);
  const [table, escalations] = [
    new RecordTable(database, 'things', ['id', 'thing']),
    new Escalations(database),
  ];
  table.save('changed', { was: 1 });
  table.save('removed', { was: 2 });
  escalations.raise({ id: 'old', title: 'Old', text: '' });

  expect(() =>
    transaction(database, () => {
      transaction(database, () => table.save('changed', { now: 1 }));
      table.save('changed', { now: 2 });
      table.save('added', {});
      table.remove('removed');
      escalations.close('old');
      escalations.raise({ id: 'new', title: 'New', text: '' });
      database.exec('INSERT INTO child VALUES (1)');
    }),
  ).toThrow('FOREIGN KEY');
  expect(table.all()).toEqual([{ was: 1 }, { was: 2 }]);
  expect(escalations.list()).toEqual(new Escalations(database).list());
  expect(escalations.list()).toMatchObject([{ id: 'old' }]);
});
