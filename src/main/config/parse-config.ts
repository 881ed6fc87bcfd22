import { parse, TomlError } from 'smol-toml';
import type { z } from 'zod';
import { type ConfigTable, isTable } from '../../shared/config.ts';
import { encodingFault, tomlFault } from '../system/text-faults.ts';
import type { Config } from './schema.ts';

/** The line that sets the deepest part of a key's path, since the parser keeps no positions. */
function lineOf(text: string, path: string[]): number | undefined {
  const keysOf = (dotted: string): string[] =>
    [...dotted.matchAll(/"([^"]*)"|'([^']*)'|([\w-]+)/g)].map(
      (match) => match[1] ?? match[2] ?? match[3] ?? '',
    );
  let section: string[] = [];
  let best = { depth: 0, line: undefined as number | undefined };
  for (const [index, line] of text.split('\n').entries()) {
    const header = /^\s*\[+([^\]]+)\]/.exec(line)?.[1];
    if (header) section = keysOf(header);
    const keys = header ? section : [...section, ...keysOf(/^([^=#]+)=/.exec(line)?.[1] ?? '')];
    if (keys.length > best.depth && keys.every((key, depth) => key === path[depth])) {
      best = { depth: keys.length, line: index + 1 };
    }
  }
  return best.line;
}

/** The dotted keys that are in the file and not in what was made of it. */
function droppedKeys(written: unknown, read: unknown): string[] {
  if (!isTable(written) || !isTable(read)) return [];
  const kept: Record<string, unknown> = { ...read, ...(isTable(read.byTool) && read.byTool) };
  return Object.keys(written).flatMap((key) =>
    key in kept ? droppedKeys(written[key], kept[key]).map((below) => `${key}.${below}`) : key,
  );
}

export type ParsedConfig =
  | { config: Config; written: ConfigTable; unknownKeys: string[] }
  | { error: string; line: number | undefined };

export function parseConfig(text: string, schema: z.ZodType<Config>): ParsedConfig {
  const fault = encodingFault(text);
  if (fault) return { error: fault.cause, line: fault.line };
  try {
    const written = parse(text.replaceAll('\r\n', '\n')) as ConfigTable;
    const result = schema.safeParse(written);
    if (result.success)
      return { config: result.data, written, unknownKeys: droppedKeys(written, result.data) };
    const [issue] = result.error.issues;
    const path = issue?.path.map(String) ?? [];
    const cause = issue?.code === 'invalid_key' ? issue.issues[0] : issue;
    return { error: `${path.join('.')}: ${cause?.message}`, line: lineOf(text, path) };
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    return { error: tomlFault(text, error), line: error.line };
  }
}
