import { MusterError, toErrorData } from '../../shared/errors.ts';
import { NOTHING_MORE, type Report } from '../verb.ts';
import { paint, plainLines } from './text.ts';

export const EXIT_CODES = {
  ok: { code: 0, meaning: 'Success, whatever state the sessions are in' },
  failure: { code: 1, meaning: 'Failure, an ambiguous name included' },
  notFound: {
    code: 2,
    meaning: 'No such session, group or agent, or a flag that is unknown or lacks its value',
  },
  undecided: { code: 3, meaning: '`muster verify` reached no verdict' },
};

/** A command line that cannot be parsed. */
export class UsageError extends MusterError {
  readonly aboutFlag: boolean;

  constructor(message: string, aboutFlag: boolean) {
    super('INVALID_INPUT', message);
    this.aboutFlag = aboutFlag;
  }
}

let hasReaderLeft = false;

function onWriteError(this: NodeJS.WriteStream, error: NodeJS.ErrnoException): void {
  hasReaderLeft ||= this === process.stdout;
  // A reader such as `head` may leave early.
  if (error.code === 'EPIPE' || this === process.stderr) return;
  printFailure(new Error(`Cannot write the output (${error.message}).`), { json: false });
}

export function write(stream: NodeJS.WriteStream, text: string): void {
  if (!stream.listeners('error').includes(onWriteError)) stream.on('error', onWriteError);
  stream.write(text.endsWith('\n') ? text : `${text}\n`);
}

function print(text: string): void {
  if (text) write(process.stdout, text);
}

/** JSON itself leaves the 8-bit controls bare, and a terminal obeys those too. */
export function toJson(value: unknown, indent: number): string {
  return JSON.stringify(value, null, indent).replace(
    /[\x7f-\x9f]/g,
    (control) => `\\u00${control.charCodeAt(0).toString(16)}`,
  );
}

export function tell(message: string): void {
  write(process.stderr, plainLines(message));
}

export function warn(message: string): void {
  write(process.stderr, `${paint('yellow', 'Warning:', process.stderr)} ${plainLines(message)}`);
}

export interface Form {
  json: boolean;
  quiet?: boolean;
  /** JSON goes on one line. */
  streams?: boolean;
}

/** Returns whether the output still has a reader. */
export function printReport(report: Report, form: Form): boolean {
  if (report.failed) process.exitCode = EXIT_CODES.failure.code;
  if (report.undecided) process.exitCode = EXIT_CODES.undecided.code;
  if (report === NOTHING_MORE) return false;
  if (form.json) print(toJson(report.json(), form.streams ? 0 : 2));
  else print(form.quiet ? (report.quiet ?? '') : report.text());
  return !hasReaderLeft && !process.stdout.errored;
}

export function printFailure(error: unknown, form: Form): void {
  const { code, message } = toErrorData(error);
  const notFound = code === 'NOT_FOUND' || (error instanceof UsageError && error.aboutFlag);
  process.exitCode = EXIT_CODES[notFound ? 'notFound' : 'failure'].code;
  if (form.json) print(toJson({ success: false, error: message, code }, form.streams ? 0 : 2));
  else write(process.stderr, `${paint('red', 'Error:', process.stderr)} ${plainLines(message)}`);
}
