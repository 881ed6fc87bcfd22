import type { ArgumentSpec, Flags, Verb } from './verb.ts';

// How a verb is spelled, for both the parser and the reference page.

export interface Term {
  syntax: string;
  help: string;
  repeatable?: true;
}

export const kebab = (name: string): string =>
  name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);

export function argumentTerms(verb: Verb): Term[] {
  return Object.entries<ArgumentSpec>(verb.arguments ?? {}).map(([name, { help, optional, variadic }]) => {
    const shown = variadic ? `${name}...` : name;
    return { syntax: optional ? `[${shown}]` : `<${shown}>`, help };
  });
}

export function flagTerms(flags: Flags = {}): Term[] {
  return Object.entries(flags).flatMap(([name, { help, short, value, negated, repeatable }]) => [
    {
      syntax: `${short ? `-${short}, ` : ''}--${kebab(name)}${value ? ` <${value}>` : ''}`,
      help,
      repeatable,
    },
    ...(negated ? [{ syntax: `--no-${kebab(name)}`, help: negated }] : []),
  ]);
}

/** The flags that every verb takes. */
export function outputFlags(verb?: Verb): Flags {
  return {
    json: { help: 'print JSON, for errors too' },
    quiet: { short: 'q', help: `print only ${verb?.quiet ?? 'errors'}` },
    host: { value: 'name', help: 'run the command on this remote host', names: 'host' },
  };
}
