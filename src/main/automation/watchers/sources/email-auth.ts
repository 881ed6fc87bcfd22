import type { Arrival, SourceOf } from './source.ts';

const PLAIN_ADDRESS = /^[\w.!#$%&'*+/=?^`{|}~-]+@[a-z\d.-]+$/i;
/** These are known to put their own header on all mail from outside. Elsewhere the top one may be the sender's. */
const CHECKING_SERVERS = ['imap.gmail.com', 'imap.mail.me.com', 'imap.fastmail.com'];

interface Result {
  method: string;
  outcome: string;
  /** The domain that the result is about. */
  domain: string | undefined;
}

/**
 * Servers quote the sender's own words in comments and strings, where they could pass for results. A string within a
 * comment counts as one too, since not every server escapes it.
 */
function withoutAsides(value: string): string {
  let [kept, depth, isQuoted] = ['', 0, false];
  for (const [token] of value.matchAll(/\\.|[()"]|[^\\()"]+/gs)) {
    if (token === '"') isQuoted = !isQuoted;
    else if (token === '(' && !isQuoted) depth++;
    else if (token === ')' && !isQuoted && depth > 0) depth--;
    else if (depth === 0) kept += isQuoted ? token.replace(/[\s;=]/g, '_') : token;
  }
  return kept;
}

/** An Authentication-Results header (RFC 8601). Microsoft's leave out the server's name. */
function parseResults(value: string): { server: string; results: Result[] } {
  const clauses = withoutAsides(value).toLowerCase().replace(/\s+/g, ' ').split(';');
  const results = clauses.flatMap((clause): Result[] => {
    const [, method, outcome] = /^ ?(dmarc|dkim|spf)(?:\/\d+)? ?= ?(\w+)/.exec(clause) ?? [];
    const about = / (?:header\.(?:from|d|i)|smtp\.mailfrom) ?= ?(\S+)/.exec(clause)?.[1];
    return method && outcome ? [{ method, outcome, domain: about?.split('@').at(-1) }] : [];
  });
  return { server: clauses[0]?.includes('=') ? '' : (clauses[0]?.trim() ?? ''), results };
}

/** iCloud writes a header for each check, as dmarc.icloud.com, spf.icloud.com and so on. */
const ownerOf = (server: string): string => server.replace(/^[^.]+\.(?=icloud\.com$)/, '');

function vouchesFor(from: string, { method, outcome, domain }: Result): boolean {
  if (outcome !== 'pass') return false;
  if (!domain) return method === 'dmarc';
  return (
    domain === from || (domain.includes('.') && (from.endsWith(`.${domain}`) || domain.endsWith(`.${from}`)))
  );
}

/**
 * Whether the receiving server believes a mail's From. It puts its header on top. Those below may be its own too, or
 * the sender's work, so they can speak against the mail, and for it only if none above has a result.
 */
export function judgeSender(
  headers: string,
  addresses: string[],
  { server, trust }: Pick<SourceOf<'email'>, 'server' | 'trust'>,
): Pick<Arrival, 'doubt' | 'isUnverified'> {
  const lines = headers.replace(/\r?\n[ \t]/g, ' ').split(/\r?\n/);
  const valuesOf = (name: RegExp): string[] =>
    lines.filter((line) => name.test(line)).map((line) => line.slice(line.indexOf(':') + 1));
  const [address = ''] = addresses;
  if (addresses.length !== 1 || valuesOf(/^from\s*:/i).length !== 1 || !PLAIN_ADDRESS.test(address))
    return { doubt: 'it does not have one plain From address' };

  const [top, ...below] = valuesOf(/^authentication-results\s*:/i).map(parseResults);
  if (!top)
    return trust === 'from' ? { isUnverified: true } : { doubt: 'the mail server has not checked it' };
  const own = [top, ...below.filter((other) => ownerOf(other.server) === ownerOf(top.server))];
  const failed = own.flatMap(({ results }) => results).filter(({ outcome }) => /fail|error/.test(outcome));
  const domain = address.slice(address.indexOf('@') + 1).toLowerCase();
  const isVouched = own
    .find(({ results }) => results.length > 0)
    ?.results.some((one) => vouchesFor(domain, one));
  if (isVouched && !failed.some(({ method }) => method === 'dmarc')) {
    const isChecking =
      trust === 'server' || CHECKING_SERVERS.includes(new URL(server).hostname.toLowerCase());
    if (isChecking) return {};
    return trust === 'from'
      ? { isUnverified: true }
      : {
          doubt:
            "this mail server is not known to check senders (if it does, set the watcher's --trust to server)",
        };
  }
  const methods = [...new Set(failed.map(({ method }) => method.toUpperCase()))];
  return {
    doubt:
      methods.length > 0
        ? `the mail server says that it failed ${methods.join(' and ')}`
        : "the mail server found no SPF, DKIM or DMARC pass for the sender's domain",
  };
}
