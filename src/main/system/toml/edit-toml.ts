import { isDeepStrictEqual } from 'node:util';
import { parse as parseForPatch, patch } from '@decimalturn/toml-patch';
import { parse, TomlError } from 'smol-toml';
import {
  type ConfigEdit,
  type ConfigKey,
  type ConfigTable,
  type ConfigValue,
  dottedKey,
  isTable,
  valueAt,
  withEdit,
} from '../../../shared/config.ts';
import { tomlFault } from '../text-faults.ts';
import { assignment, reassigned, type Section, sectionsOf, type Span, startsWith } from './document.ts';

// toml-patch finds each key and changes values in place. Whole lines are added and removed here: it would put a new
// key under the comment of the next table, and delete the comments that follow a deleted one.

const QUOTED = /"(\\.|[^"\\])*"|'[^']*'/g;

const isBlank = (line: string | undefined): boolean => line?.trim() === '';
const isPlainList = (value: unknown): boolean =>
  Array.isArray(value) && value.every((item) => typeof item === 'string' && !/\p{Cc}/u.test(item));
const isComment = (line: string | undefined): boolean => !!line?.trimStart().startsWith('#');

/** Throws an error that names the line. */
export function readToml(text: string): ConfigTable {
  try {
    return parse(text, { integersAsBigInt: 'asNeeded' }) as ConfigTable;
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const cause = tomlFault(text, error);
    throw new Error(`line ${error.line} is not valid TOML (${cause})`, { cause: error });
  }
}

/** Without what is undefined and, unless they are kept, empty tables: a file need not spell those out. */
function bare<Value>(value: Value, keepsEmpty = false): Value {
  if (Array.isArray(value)) return value.map((item) => bare(item, keepsEmpty)) as Value;
  if (!isTable(value)) return value;
  const entries = Object.entries(value).map(([name, item]) => [name, bare(item, keepsEmpty)] as const);
  const isKept = (item: unknown): boolean => keepsEmpty || !isTable(item) || Object.keys(item).length > 0;
  return Object.fromEntries(entries.filter(([, item]) => item !== undefined && isKept(item))) as Value;
}

/** Changes a list or an inline table item by item, which keeps the comments in it. */
function patched(source: string, edit: ConfigEdit): string {
  const [, indent = '', body = '', lineEnd = ''] = /^(\s*)(.*?)(\r?)$/s.exec(source) ?? [];
  const changed = withEdit(parseForPatch(source), edit);
  return indent + patch(body, changed, { trailingNewline: 0, inlineTableStart: 0 }) + lineEnd;
}

function remove(lines: string[], sections: Section[], key: ConfigKey): void {
  for (const section of sections.toReversed()) {
    const doomed = section.assignments.filter((span) => startsWith(span.key, key));
    const isEmptied = doomed.length > 0 && doomed.length === section.assignments.length;
    const hasNotes = lines
      .slice(section.start, doomed[0]?.start)
      .some((line) => line.replace(QUOTED, '').includes('#'));
    const goesWhole =
      startsWith(section.key, key) ||
      (section.key.length > 0 && isEmptied && doomed.length === 1 && !hasNotes);
    for (const { start, end } of goesWhole ? [section] : doomed.toReversed()) {
      lines.splice(start, end - start);
      // The blank line that set it apart goes with it.
      if (start > 0 && isBlank(lines[start - 1]) && isBlank(lines[start])) lines.splice(start - 1, 1);
      else if (start === 0 && lines.length > 1 && isBlank(lines[0])) lines.shift();
    }
  }
}

/** A table under its own header, and those in it under theirs. */
function tableText(key: ConfigKey, table: ConfigTable): string[] {
  const entries = Object.entries(table) as [string, ConfigValue][];
  const own = entries.flatMap(([name, value]) => (isTable(value) ? [] : assignment([name], value)));
  const inner = entries.flatMap(([name, value]) => (isTable(value) ? tableText([...key, name], value) : []));
  return own.length > 0 || inner.length === 0 ? ['', `[${dottedKey(key)}]`, ...own, ...inner] : inner;
}

function add(lines: string[], sections: Section[], key: ConfigKey, value: ConfigValue): void {
  const parent = key.slice(0, -1);
  const isSibling = (span: Span): boolean => startsWith(span.key, parent);
  // The parent has a header, or is made of dotted keys.
  const home = sections.find(
    (section) =>
      startsWith(parent, section.key) &&
      (section.key.length === parent.length || section.assignments.some(isSibling)),
  );
  if (isTable(value) || !home) {
    const table = isTable(value) ? tableText(key, value) : tableText(parent, { [key.at(-1) ?? '']: value });
    const at = sections.findLast((section) => section.key[0] === key[0])?.end ?? lines.length - 1;
    lines.splice(at, 0, ...table.slice(at === 0 || isBlank(lines[at - 1]) ? 1 : 0));
    return;
  }
  const line = assignment(key.slice(home.key.length), value);
  const sibling = home.assignments.findLast(isSibling);
  if (sibling) lines.splice(sibling.end, 0, (/^\s*/.exec(lines[sibling.start] ?? '')?.[0] ?? '') + line);
  else if (home.key.length > 0) lines.splice(home.end, 0, line);
  else {
    let at = sections[1]?.start ?? lines.length - 1;
    while (sections[1] && isComment(lines[at - 1])) at--;
    lines.splice(at, 0, ...(sections[1] ? [line, ''] : [line]));
  }
}

function apply(text: string, edit: ConfigEdit): string {
  const { key, value } = edit;
  const data = readToml(text);
  const old = valueAt(data, key);
  if (isDeepStrictEqual(bare(old, true), value ?? undefined)) return text;
  const blocker = key.findIndex((_, at) => !isTable(valueAt(data, key.slice(0, at)) ?? {}));
  if (blocker >= 0) throw new Error(`${dottedKey(key.slice(0, blocker))} is not a table`);

  const lines = (text === '' || text.endsWith('\n') ? text : `${text}\n`).split('\n');
  const sections = sectionsOf(text);
  for (const section of sections) {
    const span = section.assignments.find((candidate) => startsWith(key, candidate.key));
    if (!span || (value === null && span.key.length === key.length)) continue;
    const source = lines.slice(span.start, span.end).join('\n');
    const isWhole =
      value !== null && span.key.length === key.length && !(isPlainList(old) && isPlainList(value));
    const inner = { key: key.slice(section.key.length), value };
    lines.splice(
      span.start,
      span.end - span.start,
      isWhole ? reassigned(source, value) : patched(source, inner),
    );
    return lines.join('\n');
  }
  if (isTable(old) && isTable(value) && Object.keys(value).length > 0) {
    // Key by key, so that the comments on those that stay do too.
    const names = new Set([...Object.keys(value), ...Object.keys(old)]);
    return [...names]
      .map((name) => ({ key: [...key, name], value: valueAt(value, [name]) ?? null }))
      .filter((inner) => !isDeepStrictEqual(bare(valueAt(data, inner.key), true), inner.value))
      .reduce(apply, text);
  }
  if (old === undefined && value !== null) add(lines, sections, key, value);
  else remove(lines, sections, key);
  return old === undefined ? lines.join('\n') : apply(lines.join('\n'), edit);
}

/** Sets and deletes keys and tables, and leaves every other line as it is. Throws the cause if it cannot. */
export function editToml(text: string, given: readonly ConfigEdit[]): string {
  const edits = given.map(({ key, value }) => ({ key, value: bare(value, true) }));
  const wanted = edits.reduce(withEdit, readToml(text));
  const edited = edits.reduce(apply, text);
  // A second parser has the last word, so that no fault in the patching can cost a setting.
  if (isDeepStrictEqual(bare(readToml(edited)), bare(wanted))) return edited;
  throw new Error(`${edits.map(({ key }) => dottedKey(key)).join(', ')} can only be changed there by hand`);
}
