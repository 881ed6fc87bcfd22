import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { testSandbox } from '../rig/test-sandbox.ts';

const CURRENT = 'muster session current -q';

test('a session runs muster without Node, also in a login shell that resets PATH', async () => {
  const sandbox = testSandbox({ homeName: "it's $my home" });
  writeFileSync(
    join(sandbox.home, '.profile'),
    `PATH=/usr/bin:/bin\nexport BASH_ENV=${sandbox.root}/own.sh\n`,
  );
  writeFileSync(join(sandbox.root, 'own.sh'), 'OWN=kept\n');
  const command = `PATH=\${PATH%%:*} ${CURRENT}; bash -c 'PATH=/bin; . "$0"; echo $OWN' /dev/null; HOME=/nowhere bash -lc '${CURRENT}'; echo end; cat`;
  const { id } = await sandbox.call('session.add', { title: 'first', command, start: true });
  const text = async () => (await sandbox.call('session.paneText', { session: id })).text.trim().split('\n');
  await expect.poll(text).toEqual(['first', 'kept', 'first', 'end']);

  const shell = await sandbox.call('session.add', { title: 'second', command: 'shell', start: true });
  await sandbox.call('session.press', { session: shell.id, paste: CURRENT, keys: ['\r'] });
  await expect
    .poll(async () => (await sandbox.call('session.paneText', { session: shell.id })).text)
    .toContain('second');
});

test('each engine points the launcher at itself', async () => {
  const sandbox = testSandbox();
  const launcher = join(sandbox.paths.runtime, 'bin', 'muster');
  await sandbox.json('status');
  const current = readFileSync(launcher, 'utf8');
  await sandbox.json('shutdown');
  writeFileSync(launcher, '#!/bin/sh\nexec /an/older/muster "$@"\n');
  await sandbox.json('status');
  expect(readFileSync(launcher, 'utf8')).toBe(current);
});
