import { basename } from 'node:path';
import { z } from 'zod';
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

export function permissionQuestion(tool: string, input: unknown): AskedQuestion {
  const { command, file } = subjectOf(input);
  return {
    kind: 'permission',
    summary: describeToolCall(tool, input),
    tool,
    detail: command ?? file ?? JSON.stringify(input, null, 2),
    marker: command ?? (file && basename(file)),
  };
}
