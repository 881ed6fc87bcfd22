import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Conf from 'conf';
import { expect, onTestFinished, test } from 'vitest';
import { emptyRegistry } from './records.ts';
import { STORE_OPTIONS } from './store-options.ts';

test('a store writes plain JSON after each change, and opening one writes nothing', () => {
  const cwd = mkdtempSync(join(tmpdir(), 'muster-'));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const open = () => new Conf({ cwd, ...STORE_OPTIONS });
  const kept = { id: 'a', title: 'two\nlines "é" 日本', env: { A: '1' }, model: undefined, extraArgs: [] };
  const first = { ...emptyRegistry(), sessions: [kept, { id: 'b', title: 'old' }] };
  const second = { ...first, sessions: [{ id: 'b', title: 'new' }, kept], layout: { tabs: [{ id: 't' }] } };
  const store = open();
  for (const data of [first, second]) {
    store.store = data;
    expect(readFileSync(open().path, 'utf8')).toBe(JSON.stringify(data, undefined, '\t'));
  }
});
