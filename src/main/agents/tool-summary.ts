import { basename } from 'node:path';
import { z } from 'zod';
import type { ProposedEdit } from '../../shared/edit.ts';
import { withEdits } from './edits.ts';
import type { AskedQuestion } from './signals.ts';
import { oneLine } from './text.ts';

const text = z.string().optional().catch(undefined);

/** The names under which agents' tools take their main argument. */
const toolInput = z
  .object({
    command: text,
    cmd: text,
    file_path: text,
    filePath: text,
    path: text,
    url: text,
    pattern: text,
    query: text,
    description: text,
  })
  .catch({});

function subjectOf(input: unknown): { command?: string; file?: string; other?: string } {
  const { command, cmd, file_path, filePath, path, url, pattern, query, description } =
    toolInput.parse(input);
  const other = url ?? pattern ?? query;
  return {
    command: command ?? cmd,
    file: other ? undefined : (file_path ?? filePath ?? path),
    other: other ?? description,
  };
}

/** A tool call in a few words, such as "Run npm test" or "Edit login.ts". */
export function describeToolCall(tool: string, input: unknown): string {
  const { command, file, other } = subjectOf(input);
  return oneLine(command ? `Run ${command}` : `${tool} ${file ? basename(file) : (other ?? '')}`);
}

/** What changes nothing about the effect of a command. */
const INCIDENTAL = new Set(['description', 'justification', 'timeout']);

/** The arguments besides `main`. An MCP tool may take a command and also the host to run it on. */
function otherInputOf(input: unknown, main: string, isCommand: boolean): string | undefined {
  const rest = Object.entries(input as object).filter(
    ([name, value]) => value !== main && !(isCommand && INCIDENTAL.has(name)),
  );
  return rest.length > 0 ? JSON.stringify(Object.fromEntries(rest), null, 2) : undefined;
}

export function permissionQuestion(tool: string, input: unknown, edits?: ProposedEdit[]): AskedQuestion {
  const { command, file } = subjectOf(input);
  const main = command ?? file;
  return {
    kind: 'permission',
    summary: describeToolCall(tool, input),
    tool,
    detail: main ?? JSON.stringify(input, null, 2),
    otherInput: main === undefined || edits ? undefined : otherInputOf(input, main, main === command),
    marker: command ?? (file && basename(file)),
    ...withEdits(edits),
  };
}

/** One question of an agent's tool for asking the user. All agents that have one give it this shape. */
export const choiceSchema = z.object({
  question: z.string(),
  options: z.array(z.object({ label: z.string(), description: text })).nullish(),
});

export function choiceQuestion({ question, options }: z.infer<typeof choiceSchema>): AskedQuestion {
  const described = (options ?? []).flatMap(({ label, description }) =>
    description && description !== label ? [[label, description]] : [],
  );
  return {
    kind: 'question',
    summary: oneLine(question),
    detail: question,
    marker: question,
    options: options?.map(({ label }) => label),
    descriptions: described.length > 0 ? Object.fromEntries(described) : undefined,
  };
}
