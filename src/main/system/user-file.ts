import { accessSync, constants, lstatSync, mkdirSync, readFileSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { messageOf, MusterError } from '../../shared/errors.ts';
import { errorCode } from './files.ts';
import { replaceFile } from './replace-file.ts';

const BOM = '\uFEFF';
const MAX_ATTEMPTS = 3;
const MAX_BYTES = 64 * 2 ** 20;

interface UserFileOptions {
  /** For the file as it is, and as it would be. */
  maxBytes?: number;
  /** For a file that does not exist yet. */
  mode?: number;
}

function checkSize(bytes: number, maxBytes: number): void {
  if (bytes > maxBytes) throw new Error(`it may be at most ${maxBytes / 2 ** 20} MB`);
}

function read(path: string, maxBytes: number): string | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats && lstatSync(path, { throwIfNoEntry: false })) throw new Error('it is a link to a missing file');
  if (!stats) return undefined;
  if (!stats.isFile()) throw new Error('it is not a file');
  checkSize(stats.size, maxBytes);
  return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(readFileSync(path));
}

function causeOf(error: unknown): string {
  const code = errorCode(error) ?? '';
  if (code === 'ERR_ENCODING_INVALID_ENCODED_DATA') return 'it is not UTF-8 text';
  return /^(EACCES|EPERM|EROFS)$/.test(code) ? 'you may not read or write it' : messageOf(error);
}

/** Parses such a file, given without its byte order mark or as undefined. A failure names the file and the cause. */
export function readUserFile<Content>(path: string, parse: (text: string | undefined) => Content): Content {
  try {
    return parse(read(path, MAX_BYTES)?.replace(/^\uFEFF/, ''));
  } catch (error) {
    throw new MusterError('STORAGE_FAILED', `Cannot read ${path}: ${causeOf(error).replace(/\.$/, '')}.`, {
      cause: error,
    });
  }
}

/**
 * Changes a file that is the user's or another program's, in one atomic write, and tells whether it changed.
 * It keeps its byte order mark, its CRLF line ends, its mode and a link to it.
 *
 * `change` gets the text with neither mark nor CRLF, or undefined if there is no file, and runs again if the file is
 * written meanwhile. It returns what it got to change nothing, and throws the cause to refuse.
 */
export function editUserFile(
  path: string,
  change: (text: string | undefined) => string | undefined,
  { maxBytes = MAX_BYTES, mode = 0o600 }: UserFileOptions = {},
): boolean {
  try {
    for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      const saved = read(path, maxBytes);
      const mark = saved?.startsWith(BOM) ? BOM : '';
      // Mixed line ends are left as they are.
      const isCrlf = !!saved?.includes('\r\n') && !/(?<!\r)\n/.test(saved);
      const before = (isCrlf ? saved?.replaceAll('\r\n', '\n') : saved)?.slice(mark.length);
      const after = change(before);
      if (after === before || after === undefined) return false;
      const content = mark + (isCrlf ? after.replaceAll('\n', '\r\n') : after);
      checkSize(Buffer.byteLength(content), maxBytes);
      if (read(path, maxBytes) !== saved) continue;

      // The rename would replace even a read-only file.
      if (saved !== undefined) accessSync(path, constants.W_OK);
      else mkdirSync(dirname(path), { recursive: true });
      replaceFile(path, content, saved === undefined ? { mode } : {});
      return true;
    }
    throw new Error('another program keeps writing it');
  } catch (error) {
    if (error instanceof MusterError) throw error;
    const message = `Cannot change ${path}: ${causeOf(error).replace(/\.$/, '')}. It was left as it is.`;
    throw new MusterError('STORAGE_FAILED', message, { cause: error });
  }
}
