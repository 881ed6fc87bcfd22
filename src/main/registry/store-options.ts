import type { RegistryData } from './records.ts';

/** Records are immutable, so one that has been written before need not be turned into text again. */
const encoded = new WeakMap<object, Buffer>();

const indented = (value: unknown, tabs: string): string =>
  JSON.stringify(value, undefined, '\t').replaceAll('\n', `\n${tabs}`);

/** With the comma before it. */
function recordBytes(record: object): Buffer {
  let bytes = encoded.get(record);
  if (!bytes) encoded.set(record, (bytes = Buffer.from(`,\n\t\t${indented(record, '\t\t')}`)));
  return bytes;
}

function valueBytes(value: unknown): Buffer[] {
  if (!Array.isArray(value) || value.length === 0) return [Buffer.from(indented(value, '\t'))];
  return [Buffer.from('['), Buffer.concat(value.map(recordBytes)).subarray(1), Buffer.from('\n\t]')];
}

function serialize(data: RegistryData): Uint8Array {
  const fields = Object.entries(data)
    .filter(([, value]) => value !== undefined)
    .flatMap(([name, value], index) => [
      Buffer.from(`${index ? ',' : '{'}\n\t"${name}": `),
      ...valueBytes(value),
    ]);
  return Buffer.concat([...fields, Buffer.from('\n}')]);
}

/** For the store that writes the registry. The text is what it would write by itself. */
export const STORE_OPTIONS = {
  configFileMode: 0o600,
  serialize: serialize as (data: object) => Uint8Array,
  // A store parses its file before each write, for a key of its own that the registry never has.
  deserialize: (): Record<string, unknown> => ({}),
};
