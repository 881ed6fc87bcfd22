import type { Client } from '../client/client.ts';
import type { HomePaths } from '../client/home.ts';
import type { Call } from '../shared/contract.ts';
import type { NameKind } from './completion/names.ts';

/** What the shell completes a value from. A flag whose value is called after such a kind of name need not say. */
interface Completable {
  choices?: readonly string[];
  names?: NameKind;
}

export interface ArgumentSpec extends Completable {
  help: string;
  optional?: true;
  /** The last argument may take all that are left. */
  variadic?: true;
}

export interface FlagSpec extends Completable {
  help: string;
  short?: string;
  /** The value's name in the help. A flag without one is a switch. */
  value?: string;
  /** It may be given several times. */
  repeatable?: true;
  /** The help for a switch's `--no-` form. */
  negated?: string;
}

export type Arguments = Record<string, ArgumentSpec>;
/** Keyed in camel case: `messageFile` is `--message-file`. */
export type Flags = Record<string, FlagSpec>;

export type FlagValues<Specs extends Flags> = {
  [Name in keyof Specs]?: Specs[Name] extends { repeatable: true }
    ? string[]
    : Specs[Name] extends { value: string; negated: string }
      ? string | false
      : Specs[Name] extends { value: string }
        ? string
        : boolean;
};
type ArgumentValues<Specs extends Arguments> = {
  [Name in keyof Specs]: Specs[Name] extends { variadic: true }
    ? string[]
    : Specs[Name] extends { optional: true }
      ? string | undefined
      : string;
};

/** What a verb has to say, in each of its forms. */
export interface Report {
  json(): unknown;
  /** Text from users and agents must have passed through `plain`, `table` or `done`. */
  text(): string;
  /** What `--quiet` prints. */
  quiet?: string;
  /** The report is printed as usual, and the exit code is 1. */
  failed?: boolean;
  /** The same, with the exit code 3. */
  undecided?: boolean;
}

/** For a verb that has printed all that it has to say. */
export const NOTHING_MORE: Report = { json: () => undefined, text: () => '' };

export interface Context {
  paths: HomePaths;
  /** The one that was named with `-p`. */
  profile?: string;
  /** Starts an engine if none runs. */
  call: Call;
  /** As `call`, in another profile than the command's. */
  callIn(profile: string | undefined): Call;
  subscribe: Client['subscribe'];
  /** The report will be printed as JSON. */
  json: boolean;
  /** Progress, on stderr. */
  tell(message: string): void;
  /** Prints one item of a verb that streams. False once nobody reads the output, and the verb should end. */
  emit(report: Report): boolean;
}

export type Input = Record<string, string | string[] | boolean | undefined>;

export interface Verb<A extends Arguments = Arguments, F extends Flags = Flags, Values = Input> {
  name: string;
  aliases?: string[];
  summary: string;
  details?: string;
  /** In order. */
  arguments?: A;
  flags?: F;
  /** What `--quiet` prints, where that is more than errors. */
  quiet?: string;
  examples: string[];
  /** The verb is about the engine itself: it gets no warnings, and leaves an older engine in place. */
  managesEngine?: true;
  /** It prints as it goes, so its JSON is one object a line, the final report and errors included. */
  streams?: true | ((input: Input) => boolean);
  run(input: Values & { quiet?: boolean }, context: Context): Promise<Report>;
}

/** Verbs under one word, such as `session`. */
export interface Family {
  name: string;
  aliases?: string[];
  summary: string;
  verbs: Verb[];
  /** The verb that runs when none is named. */
  byDefault?: string;
}

/** Types `run`'s input from the declared arguments and flags. */
export function verb<const A extends Arguments = {}, const F extends Flags = {}>(
  entry: Verb<A, F, ArgumentValues<A> & FlagValues<F>>,
): Verb {
  return entry as unknown as Verb;
}
