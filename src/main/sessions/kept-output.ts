import { createReadStream, existsSync, mkdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { text as streamText } from 'node:stream/consumers';
import { stripVTControlCharacters } from 'node:util';
import { readTextFile } from '../system/files.ts';
import { replaceFile } from '../system/replace-file.ts';
import type { Services } from './services.ts';

/** A screenful, with its colours. */
const LAST_ROWS_BYTES = 32 * 1024;

const pathOf = ({ paths }: Services, sessionId: string): string => join(paths.output, `${sessionId}.ansi`);
const asideFolder = ({ paths }: Services): string => join(paths.output, 'removed');
const asidePathOf = (services: Services, sessionId: string): string =>
  join(asideFolder(services), `${sessionId}.ansi`);

/** The end of a text, in whole lines where one fits. */
export function tail(text: string, maxLines: number, maxBytes: number): string {
  const lines = text.split('\n');
  const end = lines.findLastIndex((line) => stripVTControlCharacters(line).trim() !== '') + 1;
  const bytes = Buffer.from(lines.slice(Math.max(end - maxLines, 0), end).join('\n'));
  if (bytes.length <= maxBytes) return bytes.toString();
  const start = bytes.indexOf('\n', bytes.length - maxBytes - 1) + 1 || bytes.length - maxBytes;
  return bytes
    .subarray(start)
    .toString()
    .replace(/^\uFFFD+/, '');
}

/** Keeps the last output of a session that ended, within the `[logs]` limits, and returns its last line. */
export async function keepOutput(services: Services, sessionId: string, text: string): Promise<string> {
  const { max_lines, max_size_mb } = services.config.current.logs;
  const kept = tail(text, max_lines, Math.floor(max_size_mb * 1024 * 1024));
  replaceFile(pathOf(services, sessionId), kept, { mode: 0o600, fsync: false });
  return stripVTControlCharacters(kept.slice(kept.lastIndexOf('\n') + 1)).trim();
}

export function readKeptOutput(services: Services, sessionId: string, colors: boolean): string {
  const text = readTextFile(pathOf(services, sessionId)) ?? '';
  return colors ? text : stripVTControlCharacters(text);
}

/** The rows at the end of what was kept, without reading the rest. */
export async function lastKeptRows(services: Services, sessionId: string): Promise<string[]> {
  const path = pathOf(services, sessionId);
  const size = statSync(path, { throwIfNoEntry: false })?.size;
  if (!size) return [];
  const start = Math.max(size - LAST_ROWS_BYTES, 0);
  const rows = stripVTControlCharacters(await streamText(createReadStream(path, { start }))).split('\n');
  return start > 0 && rows.length > 1 ? rows.slice(1) : rows;
}

export async function deleteKeptOutput(services: Services, sessionId: string): Promise<void> {
  await Promise.all([pathOf, asidePathOf].map((path) => rm(path(services, sessionId), { force: true })));
}

/** While a removal can be undone, its output is in a folder that the next engine can tell from the rest. */
export function setOutputAside(services: Services, sessionId: string): void {
  if (!existsSync(pathOf(services, sessionId))) return;
  mkdirSync(asideFolder(services), { recursive: true, mode: 0o700 });
  renameSync(pathOf(services, sessionId), asidePathOf(services, sessionId));
}

export function bringBackOutput(services: Services, sessionId: string): void {
  const aside = asidePathOf(services, sessionId);
  if (existsSync(aside)) renameSync(aside, pathOf(services, sessionId));
}

export function deleteSetAsideOutput(services: Services): void {
  rmSync(asideFolder(services), { recursive: true, force: true });
}
