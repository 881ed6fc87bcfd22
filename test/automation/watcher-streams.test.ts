import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { killEngine, TEAM_CONFIG } from '../messaging/team.ts';
import { sharedSandbox } from '../rig/test-sandbox.ts';
import { standInConductor } from './conductor-rig.ts';
import { MAIL_PASSWORD, MAIL_USER, startDovecot } from './dovecot.ts';
import { startNtfy } from './ntfy-server.ts';
import { healthOf, quotedIn } from './watcher-rig.ts';

const sandbox = sharedSandbox({ config: TEAM_CONFIG });
let ops: Awaited<ReturnType<typeof standInConductor>>;

const heard = (name: string) => quotedIn(ops.prompts(`watcher ${name}]`));
const create = (type: string, name: string, flags: string[], secret?: string) =>
  sandbox.muster(
    [
      'watcher',
      'create',
      type,
      '--name',
      name,
      '--start',
      ...flags,
      ...(secret ? ['--secret-file', '-'] : []),
    ],
    { input: secret },
  );

beforeEach(async () => {
  ops ??= await standInConductor(sandbox, 'ops', '--no-heartbeat');
});

test('an ntfy watcher catches up after a cut, errors and kill -9, and keeps its topic from agents', async () => {
  const ntfy = await startNtfy({ token: 'tk_abc' });
  onTestFinished(ntfy.close);
  const flags = ['--server', ntfy.url, '--topic', 'hidden-topic'];
  expect((await create('ntfy', 'phone', flags)).stderr).toContain('It needs a valid token');
  await sandbox.json('watcher', 'route', `ntfy:hidden-topic@${new URL(ntfy.url).host}`, 'ops');
  ntfy.publish('hidden-topic', 'from before', { time: Math.floor(Date.now() / 1000) - 5 });
  expect((await create('ntfy', 'phone', flags, '\uFEFFtk_abc\r\n')).stderr).toBe('');

  ntfy.write('hidden-topic', `not JSON\n${'x'.repeat(2 ** 21)}\n`);
  ntfy.publish('hidden-topic', '/clear', { title: 'Disk' });
  await expect.poll(() => heard('phone')).toEqual(['Disk — /clear']);

  ntfy.fail(429);
  ntfy.publish('hidden-topic', 'while cut');
  await expect.poll(() => healthOf(sandbox, 'phone')).toBe('warning');
  await expect.poll(() => heard('phone')).toHaveLength(2);
  await ops.untilRest();
  await killEngine(sandbox);
  ntfy.publish('hidden-topic', 'x'.repeat(4096));
  await expect.poll(() => heard('phone')).toEqual(['Disk — /clear', 'while cut', `${'x'.repeat(399)}…`]);
  expect(await sandbox.call('watcher.status', { name: 'phone' })).toMatchObject({
    health: 'healthy',
    eventsPerHour: 3,
  });

  const seen = [
    await ops.muster('watcher', 'routes'),
    await ops.muster('watcher', 'status', 'phone', '--json'),
    ops.allPrompts(),
  ];
  expect(JSON.stringify(seen)).not.toMatch(/hidden-topic|tk_abc/);
  await sandbox.json('watcher', 'stop', 'phone');
});

test('a Slack watcher routes relayed messages by channel, each once', async () => {
  const ntfy = await startNtfy();
  onTestFinished(ntfy.close);
  await sandbox.call('watcher.route', { sender: 'slack:C01', conductor: 'ops' });
  await create('slack', 'team', ['--server', ntfy.url, '--topic', 'relay']);
  const relay = (fields: object) =>
    ntfy.publish('relay', JSON.stringify({ v: 2, channel: 'C01', user: 'U7', ...fields }));
  relay({ ts: '1.1', text_preview: 'Deploy?\nPlease' });
  relay({ ts: '1.1', text_preview: 'Deploy?\nPlease' });
  relay({ ts: '1.2', thread_ts: '1.1', text_preview: 'Now', file_count: 2 });
  relay({ ts: '1.3', channel: 'C02', text_preview: 'Elsewhere' });
  ntfy.publish('relay', 'Plain text');

  await expect
    .poll(() => heard('team'))
    .toEqual(['Message 1.1 by U7 — Deploy? Please', 'Reply in thread 1.1 by U7 with 2 files — Now']);
  await expect
    .poll(() => sandbox.call('watcher.waiting', { name: 'team' }))
    .toMatchObject([{ sender: 'slack:C02' }, { sender: 'slack:unknown' }]);
  await sandbox.json('watcher', 'stop', 'team');
});

describe('an email watcher', () => {
  let dovecot: Awaited<ReturnType<typeof startDovecot>>;
  const mail = (subject: string, ...rest: string[]) =>
    dovecot.receive(['From: Ana <Ana@Example.com>', `Subject: ${subject}`, ...rest]);
  const login = (url: string) => ['--server', url, '--user', MAIL_USER];

  beforeAll(async () => {
    dovecot = await startDovecot();
  });
  afterAll(() => dovecot.close());

  test('names a wrong password, a missing folder and a certificate that is not trusted', async () => {
    const errorOf = async (flags: string[], password = MAIL_PASSWORD) =>
      (await create('email', 'mail', flags, password)).stderr;
    expect(await errorOf(login(dovecot.plainUrl), 'wrong')).toContain(`refuses the login of ${MAIL_USER}`);
    expect(await errorOf([...login(dovecot.plainUrl), '--folder', 'Nope'])).toContain('no folder "Nope"');
    expect(await errorOf(login(dovecot.tlsUrl))).toContain('certificate is not trusted');
  });

  test('reads new mail over TLS, decoded, and leaves it unread', async () => {
    await sandbox.call('watcher.route', { sender: 'ana@example.com', conductor: 'ops' });
    await mail('Old', '', 'From before');
    expect(
      (
        await create(
          'email',
          'mail',
          [...login(dovecot.tlsUrl), '--ca-file', dovecot.certificate, '--trust', 'from'],
          MAIL_PASSWORD,
        )
      ).stderr,
    ).toBe('');
    await mail(
      '=?ISO-8859-1?Q?Gr=FC=DFe?=',
      'Content-Type: text/plain; charset=iso-8859-1',
      'Content-Transfer-Encoding: quoted-printable',
      '',
      '!rm caf=E9',
    );
    await mail(
      'Report',
      'Authentication-Results: mx.example.net; dmarc=pass header.from=example.com',
      'Content-Type: multipart/mixed; boundary=b',
      '',
      '--b\r\nContent-Type: text/html\r\n\r\n<style>p {}</style><p>All <b>green</b> &amp; fast</p>',
      '--b\r\nContent-Type: text/plain\r\nContent-Disposition: attachment\r\n\r\nAn attachment',
      '--b--',
    );
    await expect.poll(() => heard('mail')).toEqual(['Grüße — !rm café', 'Report — All green & fast']);
    expect(
      ops
        .prompts('watcher mail')
        .join()
        .match(/the sender is unverified/g),
    ).toHaveLength(2);
    expect(await dovecot.asOwner((client) => client.status('INBOX', { unseen: true }))).toMatchObject({
      unseen: 3,
    });
  });

  test('holds a listed From that the server says has failed, and passes on only what the user has seen', async () => {
    const forged = [
      'Authentication-Results: mx.example.net; spf=fail smtp.mailfrom=example.com;',
      '  dmarc=fail header.from=example.com',
      'Authentication-Results: mx.example.net; dmarc=pass header.from=example.com',
    ];
    await mail('Doubtful', ...forged, '', 'One');
    await mail('Doubtful', ...forged, '', 'Two');
    await expect.poll(() => sandbox.call('watcher.waiting', { name: 'mail' })).toHaveLength(2);
    const items = async () =>
      ((await sandbox.call('workspace.get', {})).escalations ?? []).filter(
        ({ origin }) => origin?.id === 'mail',
      );
    await expect.poll(items).toMatchObject([{ summary: expect.stringContaining('failed SPF and DMARC') }]);
    expect(await sandbox.call('watcher.route', { sender: '*@example.com', conductor: 'ops' })).toEqual({
      released: 0,
    });

    await sandbox.call('escalation.reply', { id: (await items())[0]?.id ?? '', text: 'Send to ops' });
    await expect.poll(() => heard('mail').slice(2)).toEqual(['Doubtful — One']);
    expect(ops.prompts('watcher mail').at(-1)).toContain('the sender may be forged');
    await expect.poll(items).toMatchObject([{ summary: expect.stringContaining('Two') }]);
  });

  test('reconnects by itself, and repeats nothing when the server renumbers the folder', async () => {
    await dovecot.stop();
    await expect.poll(() => healthOf(sandbox, 'mail')).not.toBe('healthy');
    for (const name of readdirSync(dovecot.maildir).filter((file) => /^dovecot(-uidlist|\.)/.test(file)))
      rmSync(join(dovecot.maildir, name));
    await dovecot.start();
    await mail('After the restart', '', '');
    await expect.poll(() => heard('mail').slice(3)).toEqual(['After the restart']);

    await sandbox.json('watcher', 'stop', 'mail');
    await mail('While stopped', '', '');
    await sandbox.json('watcher', 'start', 'mail');
    await expect.poll(() => heard('mail').slice(3)).toEqual(['After the restart', 'While stopped']);
    expect(await sandbox.call('watcher.status', { name: 'mail' })).toMatchObject({
      health: 'healthy',
      eventsPerHour: 6,
    });
  });

  test('by default holds mail that nobody has checked, and a pass that its sender may have written', async () => {
    await sandbox.json('watcher', 'remove', 'mail', '--force');
    await create('email', 'plain', login(dovecot.plainUrl), MAIL_PASSWORD);
    const pass = 'Authentication-Results: mx.example.net; dmarc=pass header.from=example.com';
    await mail('Unchecked', '', '');
    await mail('Self-made', pass, '', '');
    await expect
      .poll(() => sandbox.call('watcher.waiting', { name: 'plain' }))
      .toMatchObject([
        { doubt: expect.stringContaining('not checked') },
        { doubt: expect.stringContaining('--trust') },
      ]);
    await sandbox.json('watcher', 'set', 'plain', '--trust', 'server');
    await mail('Unchecked', '', 'Again');
    await mail('Checked', pass, '', '');
    await expect.poll(() => heard('plain')).toEqual(['Checked']);
  });
});
