export interface KnownFlag {
  short?: string;
  long?: string;
  /** It takes a value. */
  required: boolean;
}

/** Keeps a text from being read as a flag. No argument can hold it. */
const MARK = '\0';

export function unmarked(value: string | string[] | undefined): string | string[] | undefined {
  return Array.isArray(value) ? value.map((text) => text.replace(MARK, '')) : value?.replace(MARK, '');
}

/**
 * Respells flags as Go programs take them, and agent-deck scripts write them: `-json`, `-t=x`, `--t x`.
 * An unknown `-word` becomes `--word` too, so that the typo `-titel` is refused and not read as `-t itel`.
 */
export function normalizeDashes(args: string[], flags: readonly KnownFlag[]): string[] {
  const find = (name: string): KnownFlag | undefined =>
    flags.find(({ short, long }) => short === `-${name}` || long === `--${name}`);
  const result = [...args];
  for (let index = 0; index < args.length && args[index] !== '--'; index++) {
    // No flag begins as a Markdown list or front matter does.
    if (/^-+\s/.test(args[index] ?? '')) result[index] = MARK + args[index];
    const [, name, attached] = /^--?([a-zA-Z][\w-]*)(=.*)?$/s.exec(args[index] ?? '') ?? [];
    if (name === undefined) continue;
    const flag = find(name);
    if (flag?.long) {
      result[index] = flag.long + (attached ?? '');
      if (flag.required && attached === undefined) index++;
    } else if (name.length > 1 && ![...name].every((letter) => find(letter)?.required === false)) {
      result[index] = `--${name}${attached ?? ''}`;
    }
  }
  return result;
}
