import { HIDDEN } from '../../shared/config.ts';
import type { McpDefinition } from '../../shared/mcp.ts';

// Variables and headers always count as secret. Arguments and addresses do when they look the part.

const ONLY_A_REFERENCE = /^(?:(?:Bearer|Basic|Token) )?\$\{\w+(?::-)?\}$/i;
const SECRET_WORD =
  /key|token|secret|pass|pwd|auth|credential|bearer|cookie|signature|header|\b(pat|sig|H)\b/i;
/** Shorter ones, such as "true" or "debug", would be found everywhere. */
const MIN_REDACTED_CHARS = 6;

/** Whether it holds nothing but the name of a variable, as `Bearer ${TOKEN}` does. */
export const isReference = (value: string): boolean => ONLY_A_REFERENCE.test(value);

function isRandom(word: string): boolean {
  const runs = word.split(/[_-]/).filter((run) => /\d/.test(run) && /[a-z]/i.test(run));
  return runs.join('').length >= 16 || /^(sk|pk|rk|gh[pousr]|glpat|xox[a-z])[_-].{8}|^[\d-]{20}/.test(word);
}

/** A password in an address, a value that is named like a credential, or a long random word. */
export function looksSecret(value: string): boolean {
  const literal = value.replace(/(?:Bearer |Basic )?\$\{\w+(?::-)?\}/gi, '');
  const names = [...literal.matchAll(/(?<![\w-])([\w-]+)["']?\s?[=:]\s?["']?[^\s&/"']/g)];
  return (
    /:\/\/(?:[^\s/@:]*:[^\s/@]+|[^\s/@:]{12,})@/.test(literal) ||
    names.some(([, name = '']) => SECRET_WORD.test(name)) ||
    /\bBearer \S/i.test(literal) ||
    literal.split(/[^\w-]+/).some(isRandom)
  );
}

export function isSecretArgument(value: string, index: number, args: readonly string[]): boolean {
  const flag = /^--?[\w-]+$/.exec(args[index - 1] ?? '')?.[0] ?? '';
  const isValueOfSecretFlag = SECRET_WORD.test(flag) && !value.startsWith('--') && !/\$\{\w+\}$/.test(value);
  return isValueOfSecretFlag || looksSecret(value);
}

export function isSecretCommand(command: string): boolean {
  return command.split(/\s+/).some(isSecretArgument);
}

/** A copy in which `replace` stands in for each value that may be secret. `place` is unique within the server. */
export function mapSecrets<Server extends McpDefinition>(
  server: Server,
  replace: (value: string, place: string) => string,
): Server {
  const table = (values: Record<string, string>, prefix: string): Record<string, string> =>
    Object.fromEntries(
      Object.entries(values).map(([name, value]) => [
        name,
        !value || isReference(value) ? value : replace(value, prefix + name),
      ]),
    );
  const { command, args, url } = server;
  return {
    ...server,
    command: command && isSecretCommand(command) ? replace(command, '_COMMAND') : command,
    args: args.map((arg, at) => (isSecretArgument(arg, at, args) ? replace(arg, `_ARG_${at + 1}`) : arg)),
    url: url && looksSecret(url) ? replace(url, '_URL') : url,
    env: table(server.env, ''),
    headers: table(server.headers, '_HEADER_'),
  };
}

/** Of an address the host is kept, and of `--flag=value` the flag, so that it can still be told what it is. */
function hide(value: string, place: string): string {
  if (place === '_URL') return `${URL.parse(value)?.origin ?? ''}/${HIDDEN}`;
  return (place.startsWith('_ARG') ? (/^--?[a-z-]+=/i.exec(value)?.[0] ?? '') : '') + HIDDEN;
}

export const withoutMcpSecrets = <Server extends McpDefinition>(server: Server): Server =>
  mapSecrets(server, hide);

/** Puts the real values back into a server that was listed without them, and then edited. */
export function withMcpSecretsKept<Server extends McpDefinition>(edited: Server, old: McpDefinition): Server {
  const shown = withoutMcpSecrets(old);
  const keep = <Value>(value: Value, asShown: Value, real: Value): Value =>
    value === asShown ? real : value;
  const table = (key: 'env' | 'headers'): Record<string, string> =>
    Object.fromEntries(
      Object.entries(edited[key]).map(([name, value]) => [
        name,
        keep(value, shown[key][name], old[key][name]) ?? value,
      ]),
    );
  // Arguments may have moved, so a hidden one is known by the one before it, or else by being the only one.
  const argument = (arg: string, at: number): string => {
    const same = shown.args.flatMap((other, index) => (other === arg ? index : []));
    const placed = same.filter((index) => shown.args[index - 1] === edited.args[at - 1]);
    const [index, rival] = same.length > 1 ? placed : same;
    return (rival === undefined || placed.includes(at)) && index !== undefined
      ? (old.args[rival === undefined ? index : at] ?? arg)
      : arg;
  };
  return {
    ...edited,
    command: keep(edited.command, shown.command, old.command),
    url: keep(edited.url, shown.url, old.url),
    args: edited.args.map(argument),
    env: table('env'),
    headers: table('headers'),
  };
}

/** Takes a server's secrets out of what it or its host has said. */
export function redact(text: string, server: McpDefinition): string {
  const secrets: string[] = [];
  mapSecrets(server, (value, place) => {
    const parts = value.split(/[\s=&?/:@]+/).filter((part) => isRandom(part) || value.endsWith(part));
    secrets.push(value, ...(place === '_URL' ? value.split(/[=&?/:@]/).slice(3) : parts));
    return value;
  });
  return secrets
    .filter((secret) => secret.length >= MIN_REDACTED_CHARS)
    .sort((a, b) => b.length - a.length)
    .reduce((redacted, secret) => redacted.replaceAll(secret, HIDDEN), text);
}
