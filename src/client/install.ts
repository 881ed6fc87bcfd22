import { join } from 'node:path';

export { version } from '../../package.json';

/** The checkout or package that this code runs from. Every bundle sits two folders below it, as this file does. */
export const installRoot: string = join(import.meta.dirname, '..', '..');
