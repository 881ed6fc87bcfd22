import type { Call } from '../../shared/contract.ts';
import { kebab, outputFlags } from '../syntax.ts';
import type { ArgumentSpec, Family, FlagSpec, Verb } from '../verb.ts';
import { NAMES } from './names.ts';
import type { Candidate } from './scripts.ts';

type Entry = Verb | Family;
type Value = Pick<FlagSpec, 'choices' | 'names'>;

const NAMED_BY_VALUE = ['prompt', 'preset', 'session', 'group', 'profile', 'tool'] as const;
/** These go before the verb, and take a name. */
const LEADING_FLAG = /^--?(p|profile|host)$/;
const HOST_FLAG = /^--?host(=|$)/;

function ofVerb(verb: Verb, before: string[], typed: string): Candidate[] | Value {
  const flags = Object.entries<FlagSpec>({ ...verb.flags, ...outputFlags(verb) });
  let awaited: FlagSpec | undefined;
  let position = 0;
  for (const word of before) {
    if (awaited) awaited = undefined;
    else if (!word.startsWith('-')) position++;
    else
      awaited = flags.find(
        ([name, { short, value }]) => value && [kebab(name), short].includes(word.replace(/^--?/, '')),
      )?.[1];
  }
  if (awaited) return { names: NAMED_BY_VALUE.find((kind) => kind === awaited.value), ...awaited };
  if (typed.startsWith('-')) {
    return flags.flatMap(([name, { help, negated }]) => [
      { word: `--${kebab(name)}`, help },
      ...(negated ? [{ word: `--no-${kebab(name)}`, help: negated }] : []),
    ]);
  }
  const specs = Object.values<ArgumentSpec>(verb.arguments ?? {});
  return specs[position] ?? specs.find(({ variadic }) => variadic) ?? {};
}

function ofEntries(entries: Entry[], [word, ...rest]: string[], typed: string): Candidate[] | Value {
  if (word === undefined) return entries.map(({ name, summary }) => ({ word: name, help: summary }));
  const entry = entries.find((one) => one.name === word || ('aliases' in one && one.aliases?.includes(word)));
  if (!entry) return [];
  if (!('verbs' in entry)) return ofVerb(entry, rest, typed);
  const usual = entry.verbs.find(({ name }) => name === entry.byDefault);
  return usual && (rest[0] ?? typed).startsWith('-')
    ? ofVerb(usual, rest, typed)
    : ofEntries(entry.verbs, rest, typed);
}

/** What may stand in place of `typed`, after the words `before`. The engine is asked only for names. */
export async function candidatesFor(
  table: Entry[],
  before: string[],
  typed: string,
  callIn: (profile: string | undefined) => Call,
): Promise<Candidate[]> {
  let [profile, words]: [string | undefined, string[]] = [undefined, before];
  for (; LEADING_FLAG.test(words[0] ?? ''); words = words.slice(2)) {
    const isHost = HOST_FLAG.test(words[0] ?? '');
    if (words.length === 1) return NAMES[isHost ? 'host' : 'profile'](callIn(undefined));
    if (!isHost) profile = words[1];
  }
  if (words.length === 0 && typed.startsWith('-'))
    return ['--profile', '--host', '--help', '--version'].map((word) => ({ word }));
  const found = ofEntries(table, words, typed);
  if (Array.isArray(found)) return found;
  const { choices = [], names } = found;
  if (!names) return choices.map((word) => ({ word }));
  // This machine's names mean nothing on a host.
  const isOnHost = names !== 'host' && before.some((word) => HOST_FLAG.test(word));
  return isOnHost ? [] : NAMES[names](callIn(profile));
}
