import type { Call } from '../../shared/contract.ts';
import { savedIn } from '../../shared/saved.ts';
import { kebab, outputFlags } from '../syntax.ts';
import type { ArgumentSpec, Family, FlagSpec, Verb } from '../verb.ts';
import type { Candidate } from './scripts.ts';

type Entry = Verb | Family;
type Value = Pick<FlagSpec, 'choices' | 'names'>;

const NAMED_BY_VALUE = ['prompt', 'preset', 'session', 'group', 'profile'] as const;
const PROFILE_FLAG = /^--?(p|profile)$/;

async function values({ choices = [], names }: Value, call: Call): Promise<Candidate[]> {
  if (names === 'group') return (await call('group.list', {})).map(({ path }) => ({ word: path }));
  if (names === 'profile') return (await call('profile.list', {})).map(({ name }) => ({ word: name }));
  if (names === 'mcp') return (await call('mcp.list', {})).map(({ name }) => ({ word: name }));
  if (names === 'prompt' || names === 'preset')
    return [...savedIn(await call('config.get', {}), `${names}s`).keys()].map((word) => ({ word }));
  if (names !== 'session') return choices.map((word) => ({ word }));
  const sessions = await call('session.list', { archived: true });
  return sessions.map(({ title, tool, state }) => ({ word: title, help: `${tool}, ${state}` }));
}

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
  return 'verbs' in entry ? ofEntries(entry.verbs, rest, typed) : ofVerb(entry, rest, typed);
}

/** What may stand in place of `typed`, after the words `before`. The engine is asked only for names. */
export async function candidatesFor(
  table: Entry[],
  before: string[],
  typed: string,
  callIn: (profile: string | undefined) => Call,
): Promise<Candidate[]> {
  const hasProfile = PROFILE_FLAG.test(before[0] ?? '');
  if (hasProfile && before.length === 1) return values({ names: 'profile' }, callIn(undefined));
  if (before.length === 0 && typed.startsWith('-'))
    return ['--profile', '--help', '--version'].map((word) => ({ word }));
  const found = ofEntries(table, before.slice(hasProfile ? 2 : 0), typed);
  return Array.isArray(found) ? found : values(found, callIn(hasProfile ? before[1] : undefined));
}
