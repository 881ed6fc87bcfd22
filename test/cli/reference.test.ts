import { join } from 'node:path';
import { parse as splitWords } from 'shell-quote';
import { expect, test } from 'vitest';
import { parse } from '../../src/cli/parse.ts';
import { commandTable } from '../../src/cli/table.ts';
import { referencePage } from './reference-page.ts';

test('docs/cli.md matches the command table', async () => {
  const file = join(import.meta.dirname, '..', '..', 'docs', 'cli.md');
  await expect(await referencePage(file)).toMatchFileSnapshot(file);
});

test('every example runs the verb that it illustrates', () => {
  for (const verb of commandTable.flatMap((entry) => ('verbs' in entry ? entry.verbs : entry))) {
    for (const example of verb.examples) {
      const [, ...args] = splitWords(example.split(' | ')[0]);
      expect(parse(commandTable, args, []).verb).toBe(verb);
    }
  }
});
