import { MusterError } from './errors.ts';

// A list of arguments as one line. Quotes and backslashes work as in a shell; nothing is expanded.

const PART = /\\(.)|'([^']*)'|"((?:\\.|[^"\\])*)"/gs;
const WORD = /(?:\\.|'[^']*'|"(?:\\.|[^"\\])*"|[^\s'"\\])+/gs;

export function splitWords(line: string): string[] {
  if (line.replace(WORD, '').trim())
    throw new MusterError(
      'INVALID_INPUT',
      'A quote in the arguments is not closed, or they end in a backslash.',
    );
  const unquote = (_: string, escaped?: string, single?: string, double?: string): string =>
    escaped ?? single ?? double?.replace(/\\(["\\$`])/g, '$1') ?? '';
  return (line.match(WORD) ?? []).map((word) => word.replace(PART, unquote));
}

export function joinWords(words: readonly string[]): string {
  return words
    .map((word) => (/^[^\s'"\\]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`))
    .join(' ');
}
