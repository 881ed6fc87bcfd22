import { parseDocument, patch, stringify } from '@decimalturn/toml-patch';
import { type ConfigKey, type ConfigValue, dottedKey } from '../../../shared/config.ts';

/** Lines of a file, from 0 and without `end`. */
export interface Span {
  /** From the root. */
  key: ConfigKey;
  start: number;
  end: number;
}

/** A header, or the top of the file, up to its last assignment. Comments after that are about what follows. */
export interface Section extends Span {
  assignments: Span[];
}

type Block = ReturnType<typeof parseDocument>['cst'][number];

function assignmentsIn(table: ConfigKey, items: Block[]): Span[] {
  return items.flatMap((item) =>
    'value' in item
      ? { key: [...table, ...item.key.value], start: item.loc.start.line - 1, end: item.loc.end.line }
      : [],
  );
}

export function sectionsOf(text: string): Section[] {
  const blocks = parseDocument(text).cst;
  const top = assignmentsIn([], blocks);
  const tables = blocks.flatMap((block): Section[] => {
    if (!('items' in block)) return [];
    const key = block.key.item.value;
    const { line } = block.loc.start;
    const assignments = assignmentsIn(key, block.items);
    return [{ key, start: line - 1, end: assignments.at(-1)?.end ?? line, assignments }];
  });
  return [{ key: [], start: 0, end: top.at(-1)?.end ?? 0, assignments: top }, ...tables];
}

export function startsWith(key: ConfigKey, prefix: ConfigKey): boolean {
  return prefix.length <= key.length && prefix.every((name, index) => name === key[index]);
}

/** Text of several lines is written as such, for whoever edits it by hand. That form cannot hold a CR. */
function valueText(value: ConfigValue): string {
  const written =
    typeof value === 'string' && value.includes('\n') && !value.includes('\r')
      ? patch('_ = """\n_"""', { _: value })
      : stringify({ _: value }, { inlineTableStart: 0, bracketSpacing: !Array.isArray(value) });
  return written.slice('_ = '.length).trimEnd();
}

export function assignment(key: ConfigKey, value: ConfigValue): string {
  return `${dottedKey(key)} = ${valueText(value)}`;
}

/** One assignment with another value, and with the key and the comment as they were. */
export function reassigned(source: string, value: ConfigValue): string {
  const [block] = parseDocument(source).cst;
  if (!block || !('value' in block)) return source;
  const { start, end } = block.value.loc;
  return (
    source.slice(0, start.column) + valueText(value) + source.split('\n')[end.line - 1]?.slice(end.column)
  );
}
