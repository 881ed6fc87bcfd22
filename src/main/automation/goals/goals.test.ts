import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { fieldOf, parseReceipts } from './receipts.ts';
import { cook } from './recipes.ts';

function folderWith(files: Record<string, string>): string {
  const folder = mkdtempSync(join(tmpdir(), 'muster-recipe-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text, { mode: 0o755 });
  return folder;
}

test('receipts read the same with a BOM and CRLF, without those of other goals', () => {
  const words = fc.stringMatching(/^x[a-z ]{0,20}z$/);
  const entries = fc.array(fc.record({ goal: fc.constantFrom('mine', 'other'), changed: words }));
  fc.assert(
    fc.property(entries, fc.constantFrom('\n', '\r\n'), fc.constantFrom('', '\uFEFF'), (all, end, mark) => {
      const lines = all.flatMap(({ goal, changed }) => [
        '## 2026-01-01T10:00Z',
        `- goal: ${goal}`,
        `- changed: ${changed}`,
      ]);
      const found = parseReceipts(`${mark}${[...lines, '## 2026-01-02'].join(end)}`, 'mine');
      expect(found.map((receipt) => fieldOf(receipt, 'changed'))).toEqual(
        all.filter(({ goal }) => goal === 'mine').map(({ changed }) => changed),
      );
    }),
    { seed: 1 },
  );
});

test.each([
  ['- STUCK: no key', 'no key'],
  ['* **Stuck:** no key', 'no key'],
  ['- STUCK: none', undefined],
  ['- next: write STUCK: if so', undefined],
])('%s is stuck on %s', (text, reason) => {
  expect(fieldOf({ heading: '', text }, 'stuck')).toBe(reason);
});

test.each([
  [{ 'package.json': '\uFEFF{"scripts":{"test":"x"}}', 'pnpm-lock.yaml': '' }, 'CI=1 pnpm test'],
  [{ 'package.json': '{}', 'go.mod': '' }, 'go test ./...'],
  [{ Makefile: 'test: build\n', 'Cargo.toml': '' }, 'make test'],
])('the tests of %j are run with %s', (files, command) => {
  expect(cook({ name: 'tests-pass' }, folderWith(files)).command).toBe(command);
});

test.each([
  ['pr-merged', `echo '{"mergeStateStatus":"UNKNOWN","state":"MERGED"}'`, true],
  ['pr-merged', `echo '{"mergeStateStatus":"CLEAN","state":"OPEN"}'`, false],
  ['pr-merged', `echo '{"state":"CLOSED"}'`, false],
  ['pr-merged', `echo '{"state":"MERGED"}'; exit 1`, false],
  ['release-published', `echo '{"isDraft":false,"publishedAt":"2026-01-01T10:00:00Z"}'`, true],
  ['release-published', `echo '{"isDraft":true,"publishedAt":null}'`, false],
  ['release-published', 'echo release not found >&2; exit 1', false],
] as const)('%s, where gh does %s, passes: %s', (name, script, passes) => {
  const folder = folderWith({ gh: `#!/bin/sh\necho "$*" >&2\n${script}\n` });
  const [parameters, asked] =
    name === 'pr-merged' ? [{ pr: '7' }, 'pr view 7'] : [{ tag: 'v1' }, 'release view v1'];
  const { command } = cook({ name, repo: 'o/r', ...parameters }, folder);
  const { status, stderr } = spawnSync('/bin/sh', ['-c', command], {
    env: { PATH: `${folder}:/usr/bin:/bin` },
  });
  expect([status === 0, stderr.toString()]).toEqual([
    passes,
    expect.stringContaining(`${asked} --repo o/r --json`),
  ]);
});
