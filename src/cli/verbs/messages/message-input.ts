import type { Call } from '../../../shared/contract.ts';
import { MusterError } from '../../../shared/errors.ts';
import { durationMs } from '../../../shared/duration.ts';
import { afterPrompt } from '../../saved.ts';
import type { Flags } from '../../verb.ts';

export const DEFAULT_TIMEOUT = '10m';

export const textArgument = {
  help: 'the message; without it, or with -, it is read from stdin',
  optional: true,
} as const;
export const messageFileFlag = { value: 'file', help: 'read the message from a file, or from stdin with -' };
export const timeoutFlag = {
  value: 'time',
  help: `how long to wait, such as 30s, 10m or 1h (default ${DEFAULT_TIMEOUT})`,
};
export const progressFlag = {
  progress: {
    help: 'say on stderr every 15 s what it waits for (the default)',
    negated: 'say nothing while waiting',
  },
} satisfies Flags;

export const timeoutOf = (given = DEFAULT_TIMEOUT): number => durationMs('--timeout', given);

/** The message, from the one place where it was given. `flag` is for a verb that takes its text by one. */
export async function messageText(
  text: string | undefined,
  file: string | undefined,
  flag?: string,
): Promise<string> {
  if (text !== undefined && file !== undefined) {
    throw new MusterError('INVALID_INPUT', 'Give the message as text or with --message-file, not both.');
  }
  if (text !== undefined && text !== '-') return text;
  if (text === undefined && file === undefined && process.stdin.isTTY) {
    throw new MusterError(
      'INVALID_INPUT',
      `There is no message. Give it ${flag ? `with ${flag}` : 'as an argument'}, with --message-file, or on stdin.`,
    );
  }
  const advice = flag && file === undefined ? ` Give it with ${flag}.` : '';
  return (await import('../../message-file.ts')).readMessage(file ?? '-', advice);
}

/** The same after a saved prompt, which is a message by itself too: stdin is then read only if it is asked for. */
export async function promptedText(
  call: Call,
  { prompt, text, messageFile }: { prompt?: string; text?: string; messageFile?: string },
): Promise<string> {
  const isAlone = prompt !== undefined && (text ?? messageFile) === undefined;
  return (await afterPrompt(call, prompt, isAlone ? undefined : await messageText(text, messageFile))) ?? '';
}
