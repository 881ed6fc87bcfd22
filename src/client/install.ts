import { join } from 'node:path';

export { version } from '../../package.json';

/** The checkout or package that this code runs from. Every bundle sits two folders below it, as this file does. */
export const installRoot: string = join(import.meta.dirname, '..', '..');

/** Where the files are that a package keeps outside its archive, so that they can be copied. */
export const unpackedRoot: string = installRoot.replace(/\.asar$/, '$&.unpacked');

export function compareVersions(a: string, b: string): number {
  return a.localeCompare(b, 'en', { numeric: true });
}
