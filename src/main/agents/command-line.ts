import { parse } from 'shell-quote';
import { MusterError } from '../../shared/errors.ts';
import type { Environment } from '../system/environment.ts';

const PLACEHOLDER = '{command}';
const WRITTEN_WORD = /(?:\\.|'[^']*'|"(?:\\.|[^"\\])*"|[^\s'"\\])+/g;
const ASSIGNMENT = /^[A-Za-z_]\w*=/;

export interface CommandLine {
  /** The program and its arguments. Absent for a pipeline, a list or the like, which only a shell can read. */
  words?: string[];
  /** Whether `exec` can stand before it. */
  isSimple: boolean;
}

/** Looks into a command line that the user wrote. It is always a shell that runs it. */
export function inspectCommand(line: string, env: Environment = {}): CommandLine {
  if (/[\n`]|\$\(|\$\{[^}]*[^\w}]|\$\{(?!\w+\})/.test(line)) return { isSimple: false };
  const words = parse(line, env).map((token) =>
    typeof token === 'string' ? token : 'pattern' in token ? token.pattern : undefined,
  );
  if (!words.every((word) => word !== undefined)) return { isSimple: false };
  const start = words.findIndex((word) => !ASSIGNMENT.test(word));
  return start < 0 ? { isSimple: false } : { words: words.slice(start), isSimple: start === 0 };
}

/** Takes arguments out of a simple command line and the list that follows it. The rest stays as it was written. */
export function omitArguments(
  line: string,
  more: string[],
  positionsFromEnd: number[],
): { line: string; more: string[] } {
  const isKept = (_: string, at: number, all: string[]): boolean =>
    !positionsFromEnd.includes(all.length - at);
  if (positionsFromEnd.every((position) => position <= more.length))
    return { line, more: more.filter(isKept) };
  const words = line.match(WRITTEN_WORD) ?? [];
  const kept = words.filter((word, at) => isKept(word, at - more.length, words));
  return { line: kept.join(' '), more: more.filter(isKept) };
}

export function wrapCommand(line: string, wrapper: string | undefined): string {
  if (!wrapper) return line;
  const [before = '', after, ...more] = wrapper.split(PLACEHOLDER);
  const isQuoted = /['"]/.test(before.replace(/\\.|'[^']*'|"(\\.|[^"\\])*"/g, ''));
  if (after === undefined || more.length > 0 || isQuoted) {
    throw new MusterError(
      'INVALID_INPUT',
      `The wrapper "${wrapper}" must hold ${PLACEHOLDER} once and outside quotes, as in "nice ${PLACEHOLDER}".`,
    );
  }
  return before + line + after;
}

/** Runs a command line with more arguments. They stay out of the line, so the shell never reads them as code. */
export function shellArgv(line: string, wrapper: string | undefined, args: string[]): string[] {
  const script = wrapCommand(args.length > 0 ? `${line} "$@"` : line, wrapper);
  const canExec = inspectCommand(script).isSimple && !script.startsWith('exec ');
  return ['/bin/sh', '-c', canExec ? `exec ${script}` : script, 'muster', ...args];
}
