import { Command, CommanderError, type ParseOptionsResult } from 'commander';
import { version } from '../client/install.ts';
import { normalizeDashes, unmarked } from './dashes.ts';
import { LEFT_OUT } from './left-out.ts';
import { UsageError, write } from './output/print.ts';
import { argumentTerms, flagTerms, kebab, outputFlags } from './syntax.ts';
import type { Family, FlagSpec, Input, Verb } from './verb.ts';

export interface Invocation {
  verb: Verb;
  input: Input;
  profile?: string;
  /** The remote host that is to run it. */
  host?: string;
}

/** Takes `-p NAME` and `--host NAME` from before the verb. After it, `-p` is the verb's own. */
function splitLeading(all: string[]): { profile?: string; host?: string; args: string[] } {
  const match = /^--?(p|profile|host)(?:=(.*))?$/s.exec(all[0] ?? '');
  if (!match) return { args: all };
  const [value, ...args] = match[2] === undefined ? all.slice(1) : [match[2], ...all.slice(1)];
  const isHost = match[1] === 'host';
  if (!value) {
    const need = isHost
      ? '--host needs the name of a remote host. "muster remote list" shows them.'
      : '-p needs the name of a profile. "muster profile list" shows them.';
    throw new UsageError(need, true);
  }
  // The last one wins, as when an alias gives the first.
  return { [isHost ? 'host' : 'profile']: value, ...splitLeading(args) };
}

class LenientCommand extends Command {
  override createCommand(name?: string): Command {
    return new LenientCommand(name);
  }

  override parseOptions(args: string[]): ParseOptionsResult {
    if (this.commands.length === 0) return super.parseOptions(normalizeDashes(args, this.options));
    // What follows a verb is for that verb to read.
    const [first, ...rest] = args;
    return super.parseOptions(first ? [...normalizeDashes([first], this.options), ...rest] : args);
  }
}

const examples = (lines: string[]): string => `\nExamples:\n${lines.map((line) => `  ${line}`).join('\n')}`;

/** As `--parent X --no-parent`, where the last would otherwise win. */
function refuseBoth(command: Command, flag: string): void {
  const given = new Set<string>();
  for (const spelling of [flag, `no-${flag}`]) {
    command.on(`option:${spelling}`, () => {
      if (given.add(spelling).size > 1) command.error(`Give --${flag} or --no-${flag}, not both.`);
    });
  }
}

function addVerb(parent: Command, verb: Verb, choose: (invocation: Invocation) => void): void {
  const command = parent
    .command(verb.name)
    .aliases(verb.aliases ?? [])
    .summary(verb.summary)
    .description([`${verb.summary}.`, verb.details].filter(Boolean).join(' '))
    .addHelpText('after', () => examples(verb.examples));
  for (const { syntax, help } of argumentTerms(verb)) command.argument(syntax, help);
  for (const { syntax, help, repeatable } of flagTerms({ ...verb.flags, ...outputFlags(verb) })) {
    if (repeatable) command.option(syntax, help, (value, earlier: string[] = []) => [...earlier, value]);
    else command.option(syntax, help);
  }
  for (const [name, { value, negated }] of Object.entries<FlagSpec>(verb.flags ?? {})) {
    if (value && negated) refuseBoth(command, kebab(name));
  }
  command.action(() => {
    const names = Object.keys(verb.arguments ?? {});
    const positional = Object.fromEntries(
      names.map((name, index) => [name, unmarked(command.processedArgs[index])]),
    );
    const { host, ...flags } = command.opts();
    choose({ verb, host, input: { ...flags, ...positional } });
  });
}

/** Only the help and typo suggestions need more than the entry that is named, and setting up each takes time. */
function candidates<Entry extends Verb | Family>(entries: Entry[], word: string | undefined): Entry[] {
  const named = entries.filter(({ name }) => name === word);
  return named.length > 0 ? named : entries;
}

function withDefaultVerb(table: (Verb | Family)[], args: string[]): string[] {
  const [word, next = '-'] = args;
  const entry = table.find(({ name }) => name === word);
  if (!entry || !('verbs' in entry)) return args;
  const { verbs, byDefault } = entry;
  const usual = verbs.find(({ name }) => name === byDefault);
  const words = ['help', ...verbs.flatMap(({ name, aliases = [] }) => [name, ...aliases])];
  const isItsOwn = next.startsWith('-')
    ? !/^--?h(elp)?$/.test(next)
    : usual?.arguments && !words.includes(next);
  return usual && isItsOwn ? args.toSpliced(1, 0, usual.name) : args;
}

/** The words that name the deepest command in `args`, for pointing at its help. */
function commandWords(program: Command, args: string[]): string[] {
  const [word = '', ...rest] = args;
  const below = program.commands.find((command) => [command.name(), ...command.aliases()].includes(word));
  return below ? [below.name(), ...commandWords(below, rest)] : [];
}

function causeOf({ code, message }: CommanderError, words: string[], table: (Verb | Family)[]): string {
  if (code === 'commander.help') return 'name one of the commands above';
  const used = [...words, /^error: unknown \w+ '([^'=]+)/.exec(message)?.[1]].join(' ');
  const instead = LEFT_OUT.get(used);
  if (instead) return `Muster has no "${used}". ${instead}.`;
  // As `muster session list`, for `muster list`.
  const above = table.find(
    (entry) =>
      !('verbs' in entry) &&
      [entry.name, ...(entry.aliases ?? [])].some((name) => used === `session ${name}`),
  );
  if (above) return `unknown command '${used}'. Did you mean "muster ${above.name}"?`;
  // As `muster attach`, for `muster session attach`.
  const meant = table
    .filter((entry) => 'verbs' in entry && entry.verbs.some(({ name }) => name === used))
    .map(({ name }) => `"muster ${name} ${used}"`);
  return code === 'commander.unknownCommand' && meant.length > 0
    ? `unknown command '${used}'. Did you mean ${meant.slice(0, 3).join(' or ')}?`
    : message.replace(/^error: /, '');
}

/** Returns undefined when the help or the version was asked for, and has been printed. */
export function parse(
  table: (Verb | Family)[],
  commandLine: string[],
  firstSteps: string[],
): Invocation | undefined {
  const { profile, host, args: given } = splitLeading(commandLine);
  const args = withDefaultVerb(table, given);
  let chosen: Invocation | undefined;
  const choose = (invocation: Invocation): void =>
    void (chosen = { ...invocation, profile, host: invocation.host ?? host });
  const program = new LenientCommand('muster')
    .description('Run many terminal coding agents at once, and always know which one needs you.')
    .version(version, '-v, --version', 'print the version')
    .option('-p, --profile <name>', 'use this profile; it goes before the command')
    .option('--host <name>', 'run the command on this remote host')
    .helpOption('-h, --help', 'print this help')
    .helpCommand('help [command]', "print a command's help")
    .addHelpText('after', () => examples(firstSteps))
    .enablePositionalOptions()
    .configureHelp({ subcommandTerm: (command) => [command.name(), ...command.aliases()].join(', ') })
    .configureOutput({
      writeOut: (text) => write(process.stdout, text),
      writeErr: (text) => write(process.stderr, text),
      outputError: () => {},
    })
    .exitOverride();
  for (const entry of candidates(table, args[0])) {
    if ('verbs' in entry) {
      const family = program
        .command(entry.name)
        .aliases(entry.aliases ?? [])
        .description(entry.summary);
      for (const verb of candidates(entry.verbs, args[1])) addVerb(family, verb, choose);
    } else {
      addVerb(program, entry, choose);
    }
  }

  try {
    program.parse(args.length > 0 ? args : ['--help'], { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode === 0) return undefined;
    const words = commandWords(program, args);
    const aboutFlag = ['commander.unknownOption', 'commander.optionMissingArgument'].includes(error.code);
    throw new UsageError(
      `${causeOf(error, words, table)}\nSee "${['muster', ...words, '--help'].join(' ')}".`,
      aboutFlag,
    );
  }
  return chosen;
}
