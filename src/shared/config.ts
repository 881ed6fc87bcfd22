export type ConfigValue = string | number | boolean | ConfigValue[] | ConfigTable;

/** A key whose value is undefined is left out. */
export interface ConfigTable {
  [key: string]: ConfigValue | undefined;
}

/** The parts of a dotted key: `['terminal', 'font_size']`. */
export type ConfigKey = readonly string[];

export interface ConfigEdit {
  key: ConfigKey;
  /** A table replaces the whole table. Null deletes the key, or the table. */
  value: ConfigValue | null;
}

export interface ConfigView {
  path: string;
  /** What the file says; after a bad edit, what it last said. */
  written: ConfigTable;
  defaults: ConfigTable;
}

/** Stands for a secret that was not sent. Set to this, a key keeps its value. */
export const HIDDEN = '(hidden)';

export function isTable(value: unknown): value is ConfigTable {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Date);
}

export function valueAt(table: ConfigTable, key: ConfigKey): ConfigValue | undefined {
  return key.reduce<ConfigValue | undefined>(
    (value, name) => (isTable(value) && Object.hasOwn(value, name) ? value[name] : undefined),
    table,
  );
}

/** A copy with one edit made. */
export function withEdit(table: ConfigTable, { key: [name = '', ...below], value }: ConfigEdit): ConfigTable {
  if (below.length === 0) {
    const { [name]: _, ...others } = table;
    return value === null ? others : { ...table, [name]: value };
  }
  const inner = valueAt(table, [name]);
  if (!isTable(inner) && value === null) return table;
  return { ...table, [name]: withEdit(isTable(inner) ? inner : {}, { key: below, value }) };
}

/** A key as TOML writes it. */
export function dottedKey(key: ConfigKey): string {
  const quoted = (name: string): string => JSON.stringify(name).replaceAll('\x7f', '\\u007f');
  return key.map((name) => (/^[\w-]+$/.test(name) ? name : quoted(name))).join('.');
}
