import { readFile } from 'node:fs/promises';
import { text as textOf } from 'node:stream/consumers';
import { convert } from 'html-to-text';
import { type FetchMessageObject, ImapFlow, type MessageStructureObject } from 'imapflow';
import { z } from 'zod';
import { messageOf } from '../../../../shared/errors.ts';
import { errorCode, expandHome, parseJson } from '../../../system/files.ts';
import { Listeners } from '../../../system/listeners.ts';
import { isLoopback } from '../address.ts';
import { judgeSender } from './email-auth.ts';
import { type Arrival, type Follow, type Link, LoginRefused, SetupFault, type SourceOf } from './source.ts';

/** IDLE tells of new mail at once. Looking anyway finds a connection that died while the machine slept. */
const LOOK_EVERY_MS = 60_000;
const CONNECT_MS = 15_000;
const MAX_TEXT_BYTES = 256 * 1024;
const BATCH = 50;
const DAY_MS = 24 * 60 * 60_000;

/** The last mail that was seen, by number and by its time of arrival, which outlasts a renumbering. */
const cursorSchema = z.object({ validity: z.string(), uid: z.number(), at: z.number() });

type Cursor = z.output<typeof cursorSchema>;
type Account = SourceOf<'email'>;

const arrivedAt = ({ internalDate }: FetchMessageObject): number => new Date(internalDate ?? 0).getTime();

async function clientFor({ server, user, caFile }: Account, password = ''): Promise<ImapFlow> {
  const { protocol, hostname, port } = new URL(server);
  const secure = protocol === 'imaps:';
  const ca =
    caFile &&
    (await readFile(expandHome(caFile)).catch((error) => {
      throw new SetupFault(`The certificate cannot be read: ${messageOf(error)}`);
    }));
  return new ImapFlow({
    host: hostname.replace(/^\[|\]$/g, ''),
    port: Number(port) || (secure ? 993 : 143),
    secure,
    // The password leaves this machine only encrypted.
    doSTARTTLS: secure ? undefined : !isLoopback(hostname) || !!ca,
    tls: ca ? { ca } : undefined,
    auth: { user, pass: password },
    logger: false,
    autoIdleDelay: 100,
    connectionTimeout: CONNECT_MS,
    greetingTimeout: CONNECT_MS,
    socketTimeout: 2 * LOOK_EVERY_MS,
    maxResponseSize: 16 * 2 ** 20,
  });
}

function textParts(node: MessageStructureObject | undefined): MessageStructureObject[] {
  if (node?.type.startsWith('multipart/')) return node.childNodes?.flatMap(textParts) ?? [];
  return node && /^text\/(plain|html)$/.test(node.type) && node.disposition !== 'attachment' ? [node] : [];
}

async function bodyOf(client: ImapFlow, { uid, bodyStructure }: FetchMessageObject): Promise<string> {
  const parts = textParts(bodyStructure);
  const part = parts.find(({ type }) => type === 'text/plain') ?? parts[0];
  if (!part) return '';
  try {
    const { content } = await client.download(uid, part.part ?? '1', { uid: true, maxBytes: MAX_TEXT_BYTES });
    const text = content ? await textOf(content) : '';
    return part.type === 'text/html' ? convert(text, { wordwrap: false, limits: { maxDepth: 100 } }) : text;
  } catch (error) {
    if (!client.usable) throw error;
    // One bad mail must not hold up those after it.
    return '(Its text cannot be read.)';
  }
}

async function arrivalOf(client: ImapFlow, account: Account, mail: FetchMessageObject): Promise<Arrival> {
  const { from = [], subject = '', messageId } = mail.envelope ?? {};
  const addresses = from.map(({ address }) => address ?? '');
  return {
    key: JSON.stringify([account.server, account.user, messageId ?? mail.uid, arrivedAt(mail), mail.size]),
    sender: addresses[0] || 'email:unknown',
    subject,
    body: await bodyOf(client, mail),
    ...judgeSender(mail.headers?.toString('latin1') ?? '', addresses, account),
  };
}

async function search(client: ImapFlow, query: { uid: string } | { since: Date }): Promise<number[]> {
  const found = await client.search(query, { uid: true });
  if (!found) throw new Error('The server did not list the new mail');
  return found.sort((a, b) => a - b);
}

/** Where to read on from. A new watcher passes over the mail that is already there. */
async function openFolder(client: ImapFlow, { folder }: Account, saved: Cursor | undefined): Promise<Cursor> {
  const { uidValidity, uidNext, exists } = await client.mailboxOpen(folder, { readOnly: true });
  const validity = String(uidValidity);
  if (saved?.validity === validity) return saved;
  if (!saved) {
    const last = exists > 0 && (await client.fetchOne('*', { internalDate: true }));
    return { validity, uid: uidNext - 1, at: last ? arrivedAt(last) + 1 : 0 };
  }
  // The server has renumbered the folder. It searches by whole days, in its own time zone.
  const recent = await search(client, { since: new Date(Math.max(saved.at - DAY_MS, DAY_MS)) });
  const dated =
    recent.length > 0 ? await client.fetchAll(`${recent[0]}:*`, { internalDate: true }, { uid: true }) : [];
  const first = dated.find((mail) => arrivedAt(mail) >= saved.at);
  return { validity, uid: (first?.uid ?? uidNext) - 1, at: saved.at };
}

async function readNew(client: ImapFlow, account: Account, link: Link, cursor: Cursor): Promise<void> {
  // `N:*` always holds the last mail, even if its number is lower.
  const uids = (await search(client, { uid: `${cursor.uid + 1}:*` })).filter((uid) => uid > cursor.uid);
  for (let start = 0; start < uids.length; start += BATCH) {
    const mails = await client.fetchAll(
      uids.slice(start, start + BATCH),
      {
        envelope: true,
        bodyStructure: true,
        internalDate: true,
        size: true,
        headers: ['from', 'authentication-results'],
      },
      { uid: true },
    );
    for (const mail of mails.filter(({ envelope }) => envelope).sort((a, b) => a.uid - b.uid)) {
      const arrival = await arrivalOf(client, account, mail);
      Object.assign(cursor, { uid: mail.uid, at: Math.max(cursor.at, arrivedAt(mail)) });
      await link.storeWhenFree(arrival, JSON.stringify(cursor));
    }
  }
}

function faultOf(error: unknown, { user, folder }: Account): unknown {
  const { authenticationFailed, mailboxMissing, serverResponseCode, responseText } = error as Record<
    string,
    unknown
  >;
  if (authenticationFailed && serverResponseCode !== 'UNAVAILABLE')
    return new LoginRefused(`The server refuses the login of ${user}. Gmail and iCloud need an app password`);
  if (mailboxMissing) return new SetupFault(`The account has no folder "${folder}"`);
  if (/CERT|SELF_SIGNED|UNABLE_TO_VERIFY/.test(errorCode(error) ?? ''))
    return new SetupFault(
      `The server's certificate is not trusted (${messageOf(error)}). Name your own with --ca-file`,
    );
  return typeof responseText === 'string' ? new Error(`The server said: ${responseText}`) : error;
}

/** Reads new mail over IMAP. It changes nothing in the mailbox, not even a mail's read mark. */
export const follow: Follow<Account> = async (account, link) => {
  const client = await clientFor(account, link.secret);
  const woken = new Listeners();
  let hasNews = false;
  let lost: unknown;
  const hangUp = (): void => client.close();
  client.on('exists', () => {
    hasNews = true;
    woken.emit();
  });
  client.on('error', (error) => (lost ??= error));
  client.on('close', () => woken.emit());
  link.signal.addEventListener('abort', hangUp);

  try {
    link.signal.throwIfAborted();
    await client.connect();
    const cursor = await openFolder(
      client,
      account,
      cursorSchema.safeParse(parseJson(link.cursor ?? '')).data,
    );
    link.advance(JSON.stringify(cursor));
    link.ready();
    while (client.usable) {
      hasNews = false;
      await readNew(client, account, link, cursor);
      if (!hasNews && client.usable) await woken.until(() => true, LOOK_EVERY_MS, link.signal);
    }
    throw lost ?? new Error('The server closed the connection');
  } catch (error) {
    throw faultOf(error, account);
  } finally {
    link.signal.removeEventListener('abort', hangUp);
    hangUp();
  }
};
