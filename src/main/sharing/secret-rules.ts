// What a scanner of vendors' token formats cannot see: a secret that is known by where it stands.
// Every repeat is bounded or cannot start again inside itself, so the cost stays in step with the text.

export interface Finding {
  kind: string;
  start: number;
  end: number;
}

export const PASSWORD = 'password or token';

interface Rule {
  kind: string;
  /** Its group `value` is the secret. Without one, the whole match is. */
  pattern: RegExp;
  accepts?(value: string, groups: Record<string, string | undefined>): boolean;
}

const SECRET_NAME =
  /(^|_)([a-z]*(password|passwd|secret|token|apikey)|pass|[a-z]+_pwd|passphrase|mnemonic|credentials?|auth|authorization|cookie|dsn|salt|pat|(api|access|secret|private|signing|encryption|master|license|account|client|app|auth|subscription|service_role)_key(_base|_data)?)(_(\d+|prod|production|dev|test|staging|live|b64|base64))?$/;
const SECRET_VARIABLE =
  /_KEY$|(^|_)(SECRET|PASSWORD|TOKEN)_(?!.*(FILE|PATH|DIR|URL|URI|NAME|TYPE|LENGTH|TTL|LIMIT)$)/;
const PLACEHOLDER =
  /^(\$\{|\$\(|\$[A-Z_]+$|\$[a-z_]+$|\{\{|%\(|\{\w+\}$|<[^>]*>?$|\[REDACTED|[*x.•]+$|your[_ -]|(true|false|null|none|nil|undefined|yes|no|on|off|required|include|same-origin|omit|bearer|basic|\d{1,3})$)/i;
const FILE_PATH = /^(~|\.\.?|\/[a-z]+|\/Users)\/[\w./-]*$/;
/** An expression or a type, where code assigns to a name such as `token`. */
const CODE =
  /^[&*!]*[A-Za-z_$][\w$]*(\??\.[A-Za-z_$]|::|->|[([<])|^[[{(=>|]|^(await|new|string|str|number|int|bool(ean)?|bytes|any|unknown|text|varchar|\.\.\.)$/i;

const hasDigit = (value: string): boolean => /\d/.test(value);
const looksRandom = (value: string): boolean => hasDigit(value) && /[a-z]/i.test(value);

export function isSecretName(name: string): boolean {
  const words = name
    .slice(-80)
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .replace(/[.-]/g, '_');
  return SECRET_NAME.test(words.toLowerCase()) || SECRET_VARIABLE.test(words);
}

export function isSecretValue(value: string): boolean {
  return value.length >= 3 && !PLACEHOLDER.test(value) && !FILE_PATH.test(value);
}

const isAssigned: Rule['accepts'] = (value, { name = '' }) => isSecretName(name) && isSecretValue(value);

/** Without quotes, a value may also be code or prose. */
const isAssignedBare: Rule['accepts'] = (value, { name = '', sign, after = '' }) => {
  if (!isSecretName(name) || !isSecretValue(value)) return false;
  if (sign === '=' && name === name.toUpperCase()) return true;
  if (CODE.test(value) && !(looksRandom(value) && value.length >= 24 && !value.includes('('))) return false;
  return (
    looksRandom(value) ||
    (!isSecretName(value) && !/^[A-Z][a-zA-Z]+$/.test(value) && /^[\r\n&\\]?$/.test(after))
  );
};

/** Within JSON text, a name may follow an escaped line break. */
const NAME = String.raw`(?:(?<![\w.-])(?!(?<=\\)[nrt][A-Z])|(?<=\\[nrt]))(?<name>[\w.-]{1,80})`;
const BARE = String.raw`[^\s"'\x60,;&\\)]`;
/** So much of a bare value decides whether it is a secret. The rest is read only if it is. */
const GLIMPSE = 64;
const REST = new RegExp(`${BARE}*`, 'y');
const KEY_LINE = '[A-Za-z0-9+/=]{40,}';
const keyMarker = (word: string): string => `-----${word} [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----`;
const rule = (kind: string, source: string, accepts?: Rule['accepts'], flags = ''): Rule => ({
  kind,
  pattern: new RegExp(source, `dg${flags}`),
  accepts,
});

const RULES: Rule[] = [
  // A key is often cut off at either end, and has line numbers or escapes between its lines.
  rule(
    'private key',
    `${keyMarker('BEGIN')}(?:[^]{0,160}?${KEY_LINE}){1,400}(?:[^]{0,100}?${keyMarker('END')})?`,
  ),
  rule(
    'private key',
    `${keyMarker('END')}(?<=(?<value>(?:${KEY_LINE}[^]{0,80}?){1,400}${keyMarker('END')}))`,
  ),
  rule(
    'password in a URL',
    String.raw`://[^\s:/@"'<>]{0,200}:(?!\d{1,5}(?:[/?,]|$))(?<value>[^\s"'<>@]{1,200}(?:@[^\s"'<>@,]{1,100}){0,3})(?<!/)@(?=[\w[])`,
    isSecretValue,
  ),
  rule('password in a URL', String.raw`://(?<value>[\w-]{20,200})@`, looksRandom),
  rule(
    'authorization header',
    String.raw`\b(?<header>authorization\W{1,6})?(?:bearer|basic|token) {1,3}(?<value>[\w.~+/=|:-]{8,})`,
    (value, { header }) => !!header || (value.length >= 16 && looksRandom(value)),
    'i',
  ),
  rule('cookie', String.raw`\b(?:set-)?cookie: {0,3}(?<value>[\w.-]{1,80}=[^\r\n"']{4,})`, undefined, 'i'),
  rule('JSON web token', String.raw`(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*`),
  rule(
    'API key',
    String.raw`(?<![\w-])(?:sk-|[sr]k_(?:live|test)_|whsec_|AIza|ya29\.|GOCSPX-|A[KS]IA(?=[A-Z0-9]{16}\b)|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|xai-|gsk_|hf_|npm_|pypi-|do[pr]_v1_|tskey-|\d{8,10}:AA)[\w-]{16,}`,
    (value) => /[A-Z]|[a-z\d]{20}/.test(value.slice(4)),
  ),
  rule(
    'webhook URL',
    String.raw`(?:discord(?:app)?\.com/api/webhooks|hooks\.slack\.com/\w{1,12})/(?<value>[\w/-]{20,})`,
  ),
  // "client_secret": "…", and apiKey = '…'
  rule(
    PASSWORD,
    String.raw`${NAME}(?:\\?["'])?\]?[ \t]{0,40}(?::=|=>|[:=])[ \t]{0,40}(?<quote>\\?["'])(?<value>(?:(?!\k<quote>)[^\r\n]){1,16000})\k<quote>`,
    isAssigned,
  ),
  // password: …, and ?access_token=…
  rule(
    PASSWORD,
    String.raw`${NAME}(?<sign>[ \t]{0,40}[:=][ \t]{0,40})(?=(?<value>${BARE}{1,${GLIMPSE}})(?<after>[^]?))`,
    isAssignedBare,
  ),
  // In an env file a value runs to the end of its line, whatever it holds.
  rule(
    PASSWORD,
    String.raw`(?<=^[ +\d→\t:-]{0,12}(?:export )?)(?<![\w.-])(?<name>[A-Z][A-Z\d_]{1,80})=(?<value>[^\s"'\x60]\S*(?:(?: \w+){1,24}$)?)`,
    isAssigned,
    'm',
  ),
  // A long random value of a variable with any name.
  rule(
    PASSWORD,
    String.raw`\b[A-Z][A-Z\d_]{1,80}=["']?(?<value>[A-Za-z\d][\w+/.-]{23,}={0,2})(?=["'\s]|$)`,
    (value) => (value.match(/[A-Za-z\d]{16,}/g) ?? []).some(looksRandom),
  ),
  // --token …
  rule(
    PASSWORD,
    String.raw`(?<![\w-])--(?<name>[\w-]{1,40}) +["']?(?<value>[^\s"'-][^\s"']{0,4000})`,
    (value, groups) => isAssigned(value, groups) && !/^[a-z]{1,7}\W?$/.test(value),
  ),
  // <password>…</password>
  rule(PASSWORD, String.raw`<(?<name>[\w.-]{1,80})>(?<value>[^<\r\n]{1,4000})</`, isAssigned),
  rule(
    PASSWORD,
    String.raw`\bcurl\b[^\r\n]{0,300}? (?:-u|--user)[ =]["']?[^\s:"']{0,100}:(?<value>[^\s"']{1,4000})`,
    isSecretValue,
  ),
  rule(
    PASSWORD,
    String.raw`\b(?:mysql\w{0,8}|mariadb|sshpass)\b[^\r\n]{0,200}? -p ?["']?(?<value>[^\s"']{1,200})`,
    isSecretValue,
  ),
  // In prose, SQL and .netrc.
  rule(
    PASSWORD,
    String.raw`\b(?:password|passphrase|identified by|(?:token|secret|key) is)(?: is)?:? {1,3}["'\x60]?(?<value>[^\s"'\x60]{5,200}[^\s"'\x60.,;)])`,
    (value) => looksRandom(value) && isSecretValue(value) && !CODE.test(value),
    'i',
  ),
];

export function findSecrets(text: string): Finding[] {
  const findings: Finding[] = [];
  for (const { kind, pattern, accepts } of RULES) {
    pattern.lastIndex = 0;
    for (let match; (match = pattern.exec(text));) {
      const { indices, groups = {} } = match;
      const [start = 0, seen = 0] = indices?.groups?.value ?? indices?.[0] ?? [];
      if (accepts && !accepts(text.slice(start, seen), groups)) continue;
      REST.lastIndex = seen;
      const end = seen + (groups.after ? (REST.exec(text)?.[0].length ?? 0) : 0);
      findings.push({ kind, start, end });
      pattern.lastIndex = Math.max(pattern.lastIndex, end);
    }
  }
  return findings;
}
