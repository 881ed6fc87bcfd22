import { appendFileSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readTextFile } from '../system/files.ts';
import { replaceFile } from '../system/replace-file.ts';

// A repository's own ignore list, which keeps a path out of `git status` without touching a tracked file.

const fileIn = (commonDir: string): string => join(commonDir, 'info', 'exclude');

/** Matches one path, given from the top of a checkout. */
export const literalPattern = (path: string): string => `/${path.replace(/[\\*?[]| $/g, '\\$&')}`;

export function addExcludes(commonDir: string, patterns: string[]): void {
  const file = fileIn(commonDir);
  const text = readTextFile(file) ?? '';
  const missing = patterns.filter((pattern) => !text.split(/\r?\n/).includes(pattern));
  if (missing.length === 0) return;
  mkdirSync(dirname(file), { recursive: true });
  appendFileSync(file, `${text && !text.endsWith('\n') ? '\n' : ''}${missing.join('\n')}\n`);
}

export function removeExcludes(commonDir: string, patterns: string[]): void {
  const file = fileIn(commonDir);
  if (readTextFile(file) === undefined) return;
  // As Latin-1 every other line keeps its bytes, whatever their encoding.
  const lines = readFileSync(file, 'latin1').split(/(?<=\n)/);
  const isKept = (line: string): boolean =>
    !patterns.includes(
      Buffer.from(line, 'latin1')
        .toString()
        .replace(/\r?\n$/, ''),
    );
  replaceFile(file, Buffer.from(lines.filter(isKept).join(''), 'latin1'));
}
