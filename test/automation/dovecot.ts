import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ImapFlow } from 'imapflow';
import { vi } from 'vitest';

export const MAIL_USER = 'me@example.net';
export const MAIL_PASSWORD = 'abcd efgh ijkl mnop';

async function freePorts(): Promise<number[]> {
  const servers = [0, 1].map(() => createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => (server.address() as AddressInfo).port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

/** Debian's Dovecot 2.3 on loopback, with one account and a certificate of its own. It never runs as root. */
export async function startDovecot() {
  const root = mkdtempSync(join(tmpdir(), 'dovecot-'));
  const account = process.getuid?.() === 0 ? ['nobody'] : [];
  const id = (flag: string) => execFileSync('id', [flag, ...account], { encoding: 'utf8' }).trim();
  const [uid, gid] = [Number(id('-u')), Number(id('-g'))];
  const [port, tlsPort] = await freePorts();
  const request =
    'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem';
  execFileSync(
    'openssl',
    [...request.split(' '), '-subj', '/CN=test', '-addext', 'subjectAltName=IP:127.0.0.1'],
    { cwd: root, stdio: 'ignore' },
  );
  writeFileSync(join(root, 'users'), `${MAIL_USER}:{PLAIN}${MAIL_PASSWORD}:${uid}:${gid}::${root}/home\n`);
  writeFileSync(
    join(root, 'dovecot.conf'),
    `base_dir = ${root}/run
state_dir = ${root}/state
log_path = ${root}/log
protocols = imap
listen = 127.0.0.1
default_internal_user = ${id('-un')}
default_internal_group = ${id('-gn')}
default_login_user = ${id('-un')}
first_valid_uid = 1
auth_failure_delay = 0
mail_location = maildir:~/Maildir
ssl_cert = <${root}/cert.pem
ssl_key = <${root}/key.pem
passdb {
  driver = passwd-file
  args = ${root}/users
}
userdb {
  driver = passwd-file
  args = ${root}/users
}
service anvil {
  chroot =
  unix_listener anvil-auth-penalty {
    mode = 0
  }
}
service imap-login {
  chroot =
  inet_listener imap {
    port = ${port}
  }
  inet_listener imaps {
    port = ${tlsPort}
  }
}
`,
  );
  for (const name of ['.', ...readdirSync(root)]) chownSync(join(root, name), uid, gid);

  /** As the account's owner, in a mail program. */
  async function asOwner<Result>(work: (client: ImapFlow) => Promise<Result>): Promise<Result> {
    const auth = { user: MAIL_USER, pass: MAIL_PASSWORD };
    const client = new ImapFlow({ host: '127.0.0.1', port, doSTARTTLS: false, auth, logger: false });
    await client.connect();
    return work(client).finally(() => client.logout());
  }

  let server: ChildProcess;
  async function start(): Promise<void> {
    server = spawn('/usr/sbin/dovecot', ['-F', '-c', join(root, 'dovecot.conf')], {
      uid,
      gid,
      detached: true,
      stdio: ['ignore', 'ignore', 'inherit'],
    });
    await vi.waitFor(() => asOwner(async () => {}), 30_000);
  }

  /** With the processes that serve its clients, which would otherwise stay for a while. */
  async function stop(): Promise<void> {
    if (!server.pid || server.signalCode) return;
    process.kill(-server.pid, 'SIGKILL');
    await once(server, 'exit');
    rmSync(join(root, 'run'), { recursive: true, force: true });
  }

  await start();
  return {
    plainUrl: `imap://127.0.0.1:${port}`,
    tlsUrl: `imaps://127.0.0.1:${tlsPort}`,
    certificate: join(root, 'cert.pem'),
    maildir: join(root, 'home', 'Maildir'),
    asOwner,
    start,
    stop,
    receive: (lines: string[], folder = 'INBOX') =>
      asOwner((client) =>
        client.append(folder, [`Message-ID: <${crypto.randomUUID()}@test>`, ...lines, ''].join('\r\n')),
      ),
    close: () => stop().then(() => rmSync(root, { recursive: true, force: true, maxRetries: 3 })),
  };
}
