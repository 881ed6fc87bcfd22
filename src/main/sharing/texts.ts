/** A copy of JSON with each string changed, keys included. `name` is the key that a string is the value of. */
export function mapTexts<Value>(
  value: Value,
  change: (text: string, name?: string) => string,
  name?: string,
): Value {
  if (typeof value === 'string') return change(value, name) as Value;
  if (Array.isArray(value)) return value.map((item: unknown) => mapTexts(item, change, name)) as Value;
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [change(key), mapTexts(item, change, key)]),
  ) as Value;
}

/** Matches a folder's path where it is neither the end of a longer path nor the start of a longer name. */
export function folderPattern(folders: string[]): RegExp {
  const choices = folders
    .toSorted((a, b) => b.length - a.length)
    .map((path) => path.replace(/[^\w/]/g, '\\$&'));
  return new RegExp(
    String.raw`(?<=^|[^\w.~]|\\[nt]|\[[\d;]{0,20}m|\s-[A-Za-z])(?:${choices.join('|')})(?![\w-]|\.\w)`,
    'g',
  );
}
