import {
  createScanner,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import { isTable } from '../../../shared/config.ts';
import type { Entry } from '../../agents/mcp.ts';
import { hiddenFault } from '../../system/text-faults.ts';

// jsonc-parser's own `modify` reformats the lines around an edit and drops comments beside it.

const endOf = (node: Node): number => node.offset + node.length;

function treeOf(text: string): Node {
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true });
  const [first] = errors;
  if (first) {
    const line = text.slice(0, first.offset).split(/\r\n?|\n/).length;
    const cause =
      hiddenFault(text.split(/\r\n?|\n/)[line - 1]) ??
      printParseErrorCode(first.error)
        .replace(/\B[A-Z]/g, ' $&')
        .toLowerCase();
    throw new Error(`line ${line} is not valid JSON (${cause})`);
  }
  if (tree?.type !== 'object') throw new Error('it is not a JSON object');
  return tree;
}

/** JSON, with or without comments. Throws an error that names the line. */
export function readJson(text: string): Entry {
  try {
    const content: unknown = JSON.parse(text);
    if (isTable(content)) return content;
  } catch {
    // The slower parser takes comments, and says where a fault is.
  }
  return JSON.parse(JSON.stringify(getNodeValue(treeOf(text))));
}

function propertyOf(object: Node, name: string): Node | undefined {
  const [property, twin] = object.children?.filter(({ children }) => children?.[0]?.value === name) ?? [];
  if (twin) throw new Error(`it has "${name}" twice`);
  return property;
}

/** Where the comma after a property is, if it has one. */
function commaAfter(text: string, property: Node | undefined): number | undefined {
  if (!property) return undefined;
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(property));
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

function remove(text: string, object: Node, property: Node): string {
  const siblings = object.children ?? [];
  const previous = siblings[siblings.indexOf(property) - 1];
  const start = previous ? endOf(previous) : object.offset + 1;
  const own = commaAfter(text, property);
  const comma = own ?? commaAfter(text, previous);
  const between = (from: number, to: number): string =>
    comma !== undefined && from <= comma && comma < to
      ? text.slice(from, comma) + text.slice(comma + 1, to)
      : text.slice(from, to);
  const [gap, after] = [between(start, property.offset), between(endOf(property), text.length)];
  if (!previous && !gap.trim() && /^\s*\}/.test(after)) return text.slice(0, start) + after.trimStart();
  // A line comment before it needs its line end.
  const isAfterComment = !!gap.trimEnd().split('\n').at(-1)?.includes('//') && !/^[ \t]*[\r\n]/.test(after);
  return text.slice(0, start) + (isAfterComment ? gap : gap.trimEnd()) + after;
}

/** Sets a property of an object `depth` levels down, or removes it, and leaves all other text as it is. */
function set(text: string, object: Node, name: string, value: unknown, depth: number): string {
  const property = propertyOf(object, name);
  if (value === undefined) return property ? remove(text, object, property) : text;
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const newLine = `\n${unit.repeat(depth)}`;
  const written = `${JSON.stringify(name)}: ${JSON.stringify(value, null, unit).replaceAll('\n', newLine)}`;
  const splice = (start: number, end: number, added: string): string =>
    text.slice(0, start) + added + text.slice(end);
  if (property) return splice(property.offset, endOf(property), written);
  const last = object.children?.at(-1);
  if (last) return splice(endOf(last), endOf(last), `,${newLine}${written}`);
  const inside = text.slice(object.offset + 1, endOf(object) - 1).trimEnd();
  return splice(
    object.offset + 1,
    endOf(object) - 1,
    `${inside}${newLine}${written}\n${unit.repeat(depth - 1)}`,
  );
}

/** Sets `name` in the top-level object `key`. Without an entry it is removed. */
export function editJson(text: string, key: string, name: string, entry: Entry | undefined): string {
  const tree = treeOf(text);
  const table = propertyOf(tree, key)?.children?.[1];
  if (table) return set(text, table, name, entry, 2);
  return entry ? set(text, tree, key, { [name]: entry }, 1) : text;
}

/** Sets `name` at the top level. Without an entry it is removed. */
export function editJsonEntry(text: string, name: string, entry: Entry | undefined): string {
  return set(text, treeOf(text), name, entry, 1);
}
