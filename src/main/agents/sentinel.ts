import type { Completion } from '../../shared/session.ts';

export const DONE_MARKER = '===AGENTDECK_DONE===';

/** Its `<ok|fail>` is no valid status, so the instruction can never be taken for the line that it asks for. */
const INSTRUCTION =
  'When the whole task is finished, or you cannot finish it, end your reply with this line:\n' +
  `${DONE_MARKER} status=<ok|fail> summary=<what you did, in one line>`;

export function withDoneInstruction(task: string): string {
  return `${task.trimEnd()}\n\n${INSTRUCTION}`;
}

function valueAfter(key: string, text: string): string | undefined {
  const index = text.indexOf(key);
  return index < 0 ? undefined : text.slice(index + key.length);
}

function parseLine(line: string): Completion | undefined {
  const fields = valueAfter(DONE_MARKER, line) ?? '';
  const status = valueAfter('status=', fields)?.split(/[ \t]/, 1)[0]?.toLowerCase();
  if (status !== 'ok' && status !== 'fail') return undefined;
  return { status, summary: valueAfter('summary=', fields)?.trim() ?? '' };
}

/** The last valid DONE line of a reply. Pass only what the agent said: a prompt may quote the line. */
export function findCompletion(reply: string): Completion | undefined {
  return reply.split(/\r?\n/).map(parseLine).findLast(Boolean);
}

export function withoutDoneLines(reply: string): string {
  return reply
    .split(/\r?\n/)
    .filter((line) => !parseLine(line))
    .join('\n');
}
