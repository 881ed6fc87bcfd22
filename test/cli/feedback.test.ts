import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { testSandbox } from '../rig/test-sandbox.ts';

test('a report holds the set-up and the latest errors, and nothing private', async () => {
  const sandbox = testSandbox({ env: { MY_API_KEY: 'opensesame42' } });
  const path = sandbox.project('merger');
  await sandbox.call('session.add', {
    path,
    title: 'buy-acme',
    command: 'shell',
    env: { DB_PASSWORD: 'hunter2hunter' },
  });
  const message = `"buy-acme" failed in ${path}/src with hunter2hunter at 10.0.0.7, for me@corp.example`;
  const record = {
    level: 50,
    time: 'then',
    msg: 'an operation failed',
    err: { message },
    prompt: 'our plans',
  };
  appendFileSync(join(sandbox.paths.logs, 'engine.log'), `${JSON.stringify(record)}\n{"level":50,"ti`);

  const { stdout, stderr } = await sandbox.muster(['feedback', 'It hangs with', 'opensesame42']);
  expect(stdout).toMatch(
    /^## What happened\n\nIt hangs with \[REDACTED\]\n[^]*Sessions: 1 shell idle\nhome \(ok\): ~\/\.muster/,
  );
  expect(stdout).toContain(
    '"[session title]" failed in [project folder]/src with [REDACTED] at [IP address], for [email address]',
  );
  expect(stdout).not.toMatch(new RegExp(`our plans|merger|${sandbox.home}`));
  expect(stderr).toMatch(/value of DB_PASSWORD +1\n[^]*Nothing was sent/);

  await sandbox.json('feedback', '-o', 'report.md');
  expect((await sandbox.muster(['feedback', 'Other', '-o', 'report.md'])).code).toBe(1);
  expect(readFileSync(join(sandbox.home, 'report.md'), 'utf8')).toContain('What did you do');
});
